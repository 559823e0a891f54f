import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { codexEntries, homeAt, patchbayProgram, runToEnd } from "./support/bridge.ts";
import { connect } from "./support/clients.ts";
import { commandLine } from "./support/command-line.ts";
import { addMember } from "./support/members.ts";
import { created, type Json } from "./support/patchbay.ts";
import { startProcess } from "./support/processes.ts";
import { textOf } from "./support/rpc.ts";
import { addRawServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { addStdioServer, temporaryFolder, writeFiles } from "./support/stdio.ts";

const patchbay = await patchbayForThisFile();
const sync = (home: string, ...words: string[]) =>
  runToEnd(patchbayProgram(patchbay, ["sync", ...words], homeAt(home)));
const bridgeKeys = async (): Promise<Json[]> =>
  (await patchbay.api("GET", "/api/keys")).body.filter(({ name }: Json) => name.startsWith("Bridge on"));

test("entries start the bridge with a stored mcp key, which is replaced once revoked", async () => {
  const own = 'token = "of-the-user"\n';
  const home = temporaryFolder({ ".codex/config.toml": own });
  const config = () => readFileSync(join(home, ".codex/config.toml"), "utf8");
  await addStdioServer(patchbay, { name: "local" });
  await addRawServer(patchbay, {}, { name: "remote" });

  const { stdout: diff } = await sync(home, "codex", "--dry-run");
  expect(diff).toContain("\n+[mcp_servers.patchbay-local]\n");
  expect(diff).not.toContain("of-the-user");
  expect([config(), await bridgeKeys()]).toEqual([own, []]);

  expect(await sync(home, "codex")).toMatchObject({ code: 0, stdout: "Added patchbay-local\n" });
  expect((await sync(home, "codex")).stdout).toContain("Nothing to change");
  expect(config()).not.toContain("pb_");
  const { command, args } = codexEntries(home)["patchbay-local"];
  expect(statSync(args.at(-1)).mode & 0o777).toBe(0o600);
  const keys = await bridgeKeys();
  expect(keys).toMatchObject([{ scopes: ["mcp"], prefix: readFileSync(args.at(-1), "utf8").slice(0, 9) }]);

  const client = await connect("legacy", { command, args, env: { PATH: "", HOME: "/nowhere" } });
  expect(textOf(await client.call("echo", { text: "hello" }))).toBe("hello");
  await patchbay.api("DELETE", `/api/keys/${keys[0].id}`);
  await expect(client.call("echo", { text: "refused" })).rejects.toThrow("401");
  expect(JSON.parse((await sync(home, "codex", "--all", "--json")).stdout)).toMatchObject({
    added: ["patchbay-remote"],
    unchanged: ["patchbay-local"],
  });
  expect(textOf(await client.call("echo", { text: "again" }))).toBe("again");

  await sync(home, "codex", "--remove");
  expect(config()).toBe(own);
});

test("an absent client is skipped, and a clash or a broken file fails the command", async () => {
  await addRawServer(patchbay, {}, { name: "remote" });
  const home = temporaryFolder();
  expect(await sync(home, "cursor", "--all")).toMatchObject({ code: 0, stderr: expect.stringContaining("Skipped") });
  expect(readdirSync(home)).toEqual([]);

  writeFiles(home, { ".cursor/mcp.json": "{", ".claude.json": '{"mcpServers":{"patchbay-remote":{}}}' });
  const failure = (cause: string) => ({ code: 1, stderr: expect.stringContaining(cause) });
  expect(await sync(home, "cursor", "--all")).toMatchObject(failure("mcp.json is not valid JSON"));
  expect(existsSync(join(home, ".config"))).toBe(false);
  expect(await sync(home, "claude", "--all")).toMatchObject(failure("patchbay-remote was left alone"));
});

test("--watch follows what the member may use", async () => {
  const home = temporaryFolder();
  const { path } = await addRawServer(patchbay, {}, { name: "remote" });
  const { apiKey } = await addMember(patchbay, { role: "admin" });
  const words = ["sync", "codex", "--all", "--watch"];
  const { command, args, env = {} } = patchbayProgram({ ...patchbay, apiKey }, words, homeAt(home));
  const watcher = await forThisTest(startProcess(command, args, env));
  await watcher.printed(/Added patchbay-remote/);
  await patchbay.api("PUT", path, { sharing: "private" });
  await watcher.printed(/Removed patchbay-remote/);
  expect(codexEntries(home)).toEqual({});
});

test("a dry run shows nothing of the user's own, even on a line that changes", async () => {
  await addRawServer(patchbay, {}, { name: "remote" });
  const home = temporaryFolder({ ".cursor/mcp.json": '{"mcpServers":{"mine":{"env":{"TOKEN":"of-the-user"}}}}' });
  const { stdout: added } = await sync(home, "cursor", "--all", "--dry-run");
  expect(added).toContain("patchbay-remote");
  await sync(home, "cursor", "--all");
  const { stdout: removed } = await sync(home, "cursor", "--remove", "--dry-run");
  expect(removed).toMatch(/^-.*patchbay-remote/m);
  expect(added + removed).not.toContain("of-the-user");
});

/** A home folder in which to log in, and to start a bridge with no key in its environment. */
function loginShell() {
  const { home, run } = commandLine();
  return {
    run,
    logIn: (input: string) => run(["login", patchbay.url, "--with-key"], { input }),
    bridge: () => connect("legacy", patchbayProgram({ url: "", apiKey: "" }, ["connect"], homeAt(home))),
  };
}

test("after a login, the bridge still uses an mcp key of its own", async () => {
  const member = await addMember(patchbay);
  const { logIn, bridge, run } = loginShell();
  await logIn(member.apiKey);
  const client = await bridge();
  const newest = async () => (await member.api("GET", "/api/keys")).body[0];
  const first = await newest();
  expect(first.scopes).toEqual(["mcp"]);
  await member.api("DELETE", `/api/keys/${first.id}`);
  expect(await client.toolNames()).not.toEqual([]);
  expect(await newest()).toMatchObject({ scopes: ["mcp"], name: first.name });
  expect((await run(["logout"])).stderr).toContain("a key of their own");
});

test("the bridge acts as whoever is logged in now, also with a key that opens only the endpoints", async () => {
  const { name } = await addRawServer(patchbay, {}, { sharing: "private" });
  const member = await addMember(patchbay);
  const { key } = created(await member.api("POST", "/api/keys", { name: "narrow", scopes: ["mcp"] }));
  const { logIn, bridge } = loginShell();
  const seesPrivateTool = async (apiKey: string) => {
    await logIn(apiKey);
    return (await (await bridge()).toolNames()).includes(`${name}__echo`);
  };
  expect(await seesPrivateTool(patchbay.apiKey)).toBe(true);
  expect(await seesPrivateTool(member.apiKey)).toBe(false);
  expect(await seesPrivateTool(key)).toBe(false);
});
