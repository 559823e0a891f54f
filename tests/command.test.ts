import { chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort } from "../cli/launcher/ports.ts";
import { listen } from "./fixtures/http.ts";
import { text } from "./fixtures/notebook.ts";
import { refuse, startRawServer } from "./fixtures/raw-server.ts";
import { addGuardedServer, pendingFor } from "./support/approvals.ts";
import { commandLine, failure } from "./support/command-line.ts";
import { addQuirkyServer } from "./support/logins.ts";
import { addMember } from "./support/members.ts";
import { created, type Json } from "./support/patchbay.ts";
import { addForThisTest, addRawServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { STDIO_FIXTURE } from "./support/stdio.ts";

const patchbay = await patchbayForThisFile();
const STEERING = "\u001b]0;title\u0007\u001b[2J\u009b1A\r\u202e";
const SPELLED = String.raw`\u001b]0;title\u0007\u001b[2J\u009b1A`;
const newKey = async (scopes = ["mcp", "manage"]) =>
  created(await patchbay.api("POST", "/api/keys", { name: "other", scopes })).key;

test("says what to do about wrong usage, no login, and a service that is away or another", async () => {
  const { run } = commandLine();
  const stranger = await forThisTest(listen((_, response) => response.end("<html>")));
  const at = (url: string) => ({ env: { PATCHBAY_URL: url, PATCHBAY_API_KEY: patchbay.apiKey } });
  expect(await run(["servers", "lst"])).toMatchObject(failure(2, "Did you mean"));
  expect(await run(["servers", "list"], { env: { PATCHBAY_URL: patchbay.url } })).toMatchObject(failure(4, "login"));
  expect(await run(["servers", "list"], at(`http://127.0.0.1:${await freePort()}`))).toMatchObject(failure(5, "serve"));
  expect(await run(["servers", "list"], at(stranger.url))).toMatchObject(failure(5, "did not answer as Patchbay"));
  expect((await run(["help", "tools"])).stdout).toContain("$ patchbay tools call");
});

test.each([
  [["login", patchbay.apiKey], patchbay.apiKey],
  [["login", "--api-key=hunter2"], "hunter2"],
  [["servers", "add", "a", "-e", "DB_PASSWORD=hunter2", "--", "node"], "hunter2"],
  [["servers", "add", "a", patchbay.url, "-H", "Authorization: Basic hunter2"], "hunter2"],
  [["servers", "add", "a", "--", "node", "--token", "hunter2hunter2"], "hunter2"],
  [["tools", "call", "a__b", `t=ghp_${"a".repeat(30)}`], "ghp_"],
])("refuses a secret in an argument, and does not repeat it: %#", async (words, secret) => {
  const outcome = await commandLine(patchbay).run(words);
  expect(outcome).toMatchObject(failure(2, "secret"));
  expect(outcome.stderr).not.toContain(secret);
});

test("stores a key for the user alone, sends it nowhere else, and forgets it", async () => {
  const { run, json, home, start } = commandLine();
  const logIn = ["login", `${patchbay.url}/mcp`, "--with-key"];
  expect(await run(logIn, { input: "pb_wrong" })).toMatchObject(failure(4, "Nothing was stored"));
  const typing = start(logIn, { onTerminal: true });
  await typing.shows("API key");
  typing.type(`${patchbay.apiKey}\r`);
  expect(await typing.ended).toMatchObject({ code: 0, stdout: expect.not.stringContaining(patchbay.apiKey) });
  const file = join(home, ".config/patchbay/logins.json");
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await json(["servers", "list"])).toEqual([]);

  const other = await forThisTest(startRawServer());
  expect((await run(["servers", "list"], { env: { PATCHBAY_URL: other.url } })).code).toBe(4);
  expect(other.requests).toEqual([]);

  chmodSync(file, 0o644);
  expect(await run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("chmod 600") });
  expect((await run(["logout"])).stdout).toContain("stays valid");
  expect(readFileSync(file, "utf8")).not.toContain("pb_");
});

test("adds a remote server with its secrets, tests, switches and removes it", async () => {
  const { run, json } = commandLine(patchbay);
  const upstream = await forThisTest(startRawServer());
  const add = ["servers", "add", "crm", upstream.url, "--auth", "api-key", "-H", "X-Tenant", "-H", "X-Version: 2"];
  expect(await run(add, { input: "only-one" })).toMatchObject(failure(2, '{"apiKey":"…","X-Tenant":"…"}'));
  const added = await run(add, { input: '{"apiKey": "sesame", "X-Tenant": "acme"}' });
  expect(added).toMatchObject({ code: 0, stdout: "Added crm.\ncrm is connected, with 1 tool.\n" });
  expect(upstream.requests.at(-1)?.headers).toMatchObject({
    "x-api-key": "sesame",
    "x-tenant": "acme",
    "x-version": "2",
  });

  expect((await run(["servers", "list"])).stdout).toBe(`crm\thttp\tconnected\t1\t${upstream.url}\n`);
  expect((await run(["servers", "list"], { onTerminal: true })).stdout).toMatch(/^NAME {2}TYPE {2}STATUS {5}TOOLS/);
  expect((await json(["servers", "disable", "crm"])).enabled).toBe(false);
  expect(await run(["tools", "call", "crm__echo"])).toMatchObject({ code: 4 });
  expect((await json(["servers", "enable", "crm"])).enabled).toBe(true);
  expect((await json(["doctor"])).filter(({ status }: Json) => status === "failed")).toEqual([]);
  await upstream.stop();
  expect(await run(["servers", "test", "crm"])).toMatchObject({ code: 1, stdout: expect.stringContaining("failed") });
  expect(await run(["servers", "remove", "crm"])).toMatchObject(failure(2, "--yes"));
  expect((await run(["servers", "remove", "crm", "--yes"])).code).toBe(0);
  expect(await run(["servers", "test", "crm"])).toMatchObject(failure(3, 'no server named "crm"'));
});

test("edits a remote server, and keeps what is not named", async () => {
  const { run, json } = commandLine(patchbay);
  const fields = { auth: { type: "apiKey", apiKey: "old" }, headers: { "X-Kept": "1", "X-Gone": "2" } };
  const { name, requests } = await addRawServer(patchbay, {}, fields);
  const edit = ["servers", "edit", name];
  expect(await run(edit)).toMatchObject(failure(2, "Say what to change"));
  expect(await run([...edit, "--unset", "X-Typo"])).toMatchObject(failure(2, 'named "X-Typo"'));
  const edited = await run([...edit, "--auth", "api-key", "--unset", "x-gone"], { input: "new" });
  expect(edited).toMatchObject({ code: 0, stdout: `Changed ${name}.\n${name} is connected, with 1 tool.\n` });
  expect(requests.at(-1)?.headers).toMatchObject({ "x-api-key": "new", "x-kept": "1" });
  expect(requests.at(-1)?.headers).not.toHaveProperty("x-gone");

  const { url } = await forThisTest(startRawServer());
  const moved = await json([...edit, url, "--private"]);
  expect(moved).toMatchObject({ url, status: "connected", sharing: "private", auth: { type: "none" }, headerKeys: [] });
});

test("edits a command's keys, each in the place that it has", async () => {
  const { name } = await addForThisTest(patchbay, {
    ...{ type: "stdio", command: "node", enabled: false, env: { IMPORTED: "a" } },
    ...{ envKeys: ["KEPT", "GONE"], argKeys: ["LAST"], credentials: { KEPT: "b", GONE: "c", LAST: "d" } },
  });
  const words = ["servers", "edit", name, "-e", "IMPORTED", "-e", "LAST", "-e", "NEW", "--unset", "GONE"];
  const input = JSON.stringify({ IMPORTED: "e", LAST: "f", NEW: "g" });
  expect(await commandLine(patchbay).json([...words, "--", "python3", "main.py"], { input })).toMatchObject({
    ...{ command: "python3", args: ["main.py"], missing: [] },
    ...{ envNames: ["IMPORTED"], envKeys: ["KEPT", "NEW"], argKeys: ["LAST"] },
  });
});

test("a token in a URL is in no list on the terminal, and in no record of a member who only uses the server", async () => {
  const upstream = await forThisTest(startRawServer());
  const { id, url } = await addForThisTest(patchbay, { url: `${upstream.url}?token=hunter2` });
  expect(url).toContain("hunter2");
  const shown = `${upstream.url}?token=REDACTED`;
  expect((await commandLine(patchbay).run(["servers", "list"])).stdout).toContain(shown);
  expect((await (await addMember(patchbay)).api("GET", `/api/mcp/servers/${id}`)).body.url).toBe(shown);
});

test("joins options with --input, and never takes the record for a secret", async () => {
  const { run, json } = commandLine(patchbay);
  const upstream = await forThisTest(startRawServer());
  const add = ["servers", "add", "joined", upstream.url, "--auth", "api-key", "-H", "X-Version: 2", "--input", "-"];
  const fields = { headers: { "X-Tenant": "acme" } };
  expect(await run(add, { input: JSON.stringify(fields) })).toMatchObject(failure(2, "cannot also hold apiKey"));
  const { id } = await json(add, { input: JSON.stringify({ ...fields, auth: { apiKey: "sesame" } }) });
  await patchbay.api("DELETE", `/api/mcp/servers/${id}`);
  const sent = { "x-api-key": "sesame", "x-tenant": "acme", "x-version": "2" };
  expect(upstream.requests.at(-1)?.headers).toMatchObject(sent);
  expect(await run(["servers", "add", "typo", "--preset", "memroy"])).toMatchObject(failure(2, " memory,"));
});

test("gives the link to a login that is missing", async () => {
  const { run } = commandLine(patchbay);
  const { name, path } = await addQuirkyServer(patchbay);
  const link = `${patchbay.url}${path}/login`;
  expect(await run(["servers", "test", name])).toMatchObject({ code: 8, stdout: expect.stringContaining(link) });
  expect(await run(["tools", "call", `${name}__whoami`])).toMatchObject(failure(8, link));
});

test("adds a command, asks for the secret that it refers to, and shows its log", async () => {
  const { run, json } = commandLine(patchbay);
  const script = `console.error("hello", process.argv[1].length); import(${JSON.stringify(STDIO_FIXTURE)})`;
  const target = ["--mount", `${STDIO_FIXTURE}:ro`, "--", "node", "-e", script, `\${NOTES_TOKEN}`];
  const record = await json(["servers", "add", "notes", ...target], { input: "open-sesame\n" });
  expect(record).toMatchObject({ status: "connected", argKeys: ["NOTES_TOKEN"], missing: [] });
  expect((await run(["servers", "logs", "notes"])).stdout).toContain("stderr  hello 11\n");
  await patchbay.api("DELETE", `/api/mcp/servers/${record.id}`);
});

test("lists, finds and calls tools, with exact numbers, and follows a long log's pages", async () => {
  const { run, json, start } = commandLine(patchbay);
  const inputSchema = { type: "object", properties: { code: { type: "string" }, id: { type: "integer" } } };
  const server = await addRawServer(patchbay, {
    tools: [{ name: "find.invoice", description: "Finds an invoice", inputSchema }],
    on: { "tools/call": ({ reply }) => reply('{"content":[],"structuredContent":{"id":9007199254740993}}') },
  });
  const name = `${server.name}__find.invoice`;
  expect((await run(["tools", "list", server.name])).stdout).toBe(`${name}\tFinds an invoice\n`);
  const [found] = await json(["tools", "search", "invoice"]);
  expect((await json(["tools", "view", found.name])).inputSchema).toEqual(inputSchema);

  const { stdout } = await run(["tools", "call", name, "code=12", "id=9007199254740995"]);
  expect(stdout).toContain('"id": 9007199254740993');
  expect(server.handled("tools/call")[0].raw).toContain('{"code":"12","id":9007199254740995}');
  expect(await run(["tools", "call", name, "{oops"])).toMatchObject(failure(2, "malformed JSON"));
  expect((await run(["tools", "call", "patchbay__list_agents"])).code).toBe(0);

  const call = () => patchbay.api("POST", `${server.path}/call`, { name: "find.invoice" });
  await Promise.all(Array.from({ length: 55 }, call));
  await expect.poll(() => json(["servers", "logs", server.name])).toHaveLength(56);
  const following = start(["servers", "logs", server.name, "--follow", "--limit", "1"]);
  await following.shows("find.invoice ok");
  await call();
  await expect.poll(() => following.seen.stdout.trim().split("\n")).toHaveLength(2);
});

test("a server's text cannot steer the terminal, and a reader may leave early", async () => {
  const { run, start } = commandLine(patchbay);
  const tools = ["says", "refuses", "floods"].map((name) => ({
    name,
    description: STEERING,
    inputSchema: { type: "object" },
  }));
  const server = await addRawServer(patchbay, {
    tools,
    on: {
      "tools/call": (call) =>
        call.params.name === "refuses"
          ? refuse(call, 200, -32000, STEERING)
          : call.reply(text(call.params.name === "says" ? STEERING : "line\n".repeat(200_000))),
    },
  });
  const says = ["call", `${server.name}__says`];
  for (const words of [["list", server.name], says, [...says, "--json"], ["call", `${server.name}__refuses`]]) {
    const { stdout, stderr } = await run(["tools", ...words]);
    expect(stdout + stderr).toContain("title");
    expect(stdout + stderr).not.toMatch(/(?![\t\n])[\p{Cc}\u202e]/u);
    if (words.includes("--json")) expect(JSON.parse(stdout).content[0].text).toBe(STEERING);
  }
  expect((await run(["tools", "list", server.name], { onTerminal: true })).stdout).toContain(SPELLED);

  const flooding = start(["tools", "call", `${server.name}__floods`]);
  flooding.child.stdout.once("data", () => flooding.child.stdout.destroy());
  expect(await flooding.ended).toMatchObject({ code: 0, stderr: "" });
});

test("explains a call that waits for approval, which another key decides", async () => {
  const member = await addMember(patchbay);
  const caller = commandLine({ ...patchbay, apiKey: member.apiKey });
  const { key } = created(await member.api("POST", "/api/keys", { name: "second", scopes: ["manage"] }));
  const approver = commandLine({ ...patchbay, apiKey: key });
  const server = await addGuardedServer(patchbay);
  const call = ["tools", "call", server.echo, "to=ann\u200b"];

  expect(await caller.run(call)).toMatchObject(failure(8, "has not run"));
  const [{ id, link }] = await approver.json(["approvals"]);
  expect((await approver.run(["approvals", "view", id])).stdout).toContain(String.raw`"to": "ann\u200b"`);
  expect(await caller.run(["approvals", "approve", id])).toMatchObject(failure(4, link));
  const waiting = caller.start([...call, "--wait"]);
  await waiting.shows(link);
  expect((await approver.json(["approvals", "approve", id])).status).toBe("approved");
  expect(await waiting.ended).toMatchObject({ code: 0, stdout: "echo\n" });

  const denied = caller.start([...call, "--wait"]);
  await approver.json(["approvals", "deny", (await pendingFor(member)).id, "--reason", "Not today"]);
  expect(await denied.ended).toMatchObject(failure(1, "Not today"));
  expect(server.runs()).toHaveLength(1);
});

test("a key that opens only the endpoints is stored, and said to be so", async () => {
  const outcome = await commandLine().run(["login", patchbay.url, "--with-key"], { input: await newKey(["mcp"]) });
  expect(outcome).toMatchObject({ code: 0, stdout: expect.stringContaining('lacks the scope "manage"') });
});

test("imports the configs that it finds, after a preview, and leaves out Patchbay's own entries", async () => {
  const { url } = await forThisTest(startRawServer());
  await addForThisTest(patchbay, { name: "taken", url: `${url}?other` });
  const bridge = { command: "node", args: ["/opt/cli/patchbay.ts", "connect", "--server", "wiki"] };
  const mcpServers = { "Team Wiki": { type: "http", url }, bridge, gateway: { url: `${patchbay.url}/mcp` } };
  const { run, json } = commandLine(patchbay, {
    ".claude.json": JSON.stringify({ history: "x".repeat(600_000), mcpServers }),
    ".codex/config.toml": `model = "a"\n[mcp_servers.docs]\nurl = "${url}"`,
    ".cursor/mcp.json": "{ broken",
    "clash.json": JSON.stringify({ mcpServers: { taken: { url }, fresh: { url } } }),
  });
  const preview = await run(["import", "--dry-run"]);
  expect(preview.stdout).toContain(`  + team-wiki  ${url}`);
  expect(preview.stdout).toContain("  - bridge  It leads to Patchbay itself.");
  expect(preview.stderr).toContain(".cursor/mcp.json");
  expect(await run(["import"])).toMatchObject(failure(2, "--yes"));
  expect((await json(["import", "--yes"])).servers.map(({ name }: Json) => name)).toEqual(["docs", "team-wiki"]);
  const again = await json(["import"]);
  expect([again.servers, Object.fromEntries(again.skipped.map(({ name, code }: Json) => [name, code]))]).toEqual([
    [],
    { docs: "already_present", "Team Wiki": "already_present", bridge: "is_patchbay", gateway: "is_patchbay" },
  ]);
  expect(await run(["import", "clash.json"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("1 server, and skipped 1"),
  });
  expect(await run(["import", ".cursor/mcp.json"])).toMatchObject(failure(2, "line 1"));
});

test("of a config that it finds, nothing but a section of servers is sent", async () => {
  const settings = { primaryApiKey: "of-the-client", statusLine: { command: "date" } };
  const { run } = commandLine(patchbay, { ".claude.json": JSON.stringify(settings) });
  expect(await run(["import", "--dry-run"])).toMatchObject({ ...failure(3, "No client's config"), stdout: "" });
});

test("standard input never stands for two secrets", async () => {
  const { run, json } = commandLine(patchbay);
  const upstream = await forThisTest(startRawServer());
  const withTenant = ["servers", "add", "twice", upstream.url, "--auth", "api-key", "-H", `X-Tenant: \${TENANT}`];
  expect(await run(withTenant, { input: "sesame" })).toMatchObject(failure(2, "No value was given for TENANT"));
  expect(upstream.requests).toEqual([]);
  const both = await json(withTenant, { input: '{"apiKey": "sesame", "TENANT": "acme"}' });
  expect(upstream.requests.at(-1)?.headers).toMatchObject({ "x-api-key": "sesame", "x-tenant": "acme" });
  await patchbay.api("DELETE", `/api/mcp/servers/${both.id}`);
});

test("on a terminal, an import asks for a placeholder's value, and does not show it", async () => {
  const upstream = await forThisTest(startRawServer());
  const asked = { url: upstream.url, headers: { "X-Token": `\${env:WIKI_TOKEN}` } };
  const { start } = commandLine(patchbay, { "asked.json": JSON.stringify({ mcpServers: { asked } }) });
  const importing = start(["import", "asked.json"], { onTerminal: true });
  await importing.shows("Import 1 server?");
  importing.type("y");
  await importing.shows("Enter skips it");
  importing.type("sesame\r");
  expect(await importing.ended).toMatchObject({ code: 0, stdout: expect.not.stringContaining("sesame") });
  expect(upstream.requests.at(-1)?.headers["x-token"]).toBe("sesame");
});
