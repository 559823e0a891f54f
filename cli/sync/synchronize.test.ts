import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { mutated, outcomeOf, seeded } from "../../tests/support/fuzz.ts";
import type { SyncClientId } from "../../workers/connect/sync/schemas.ts";
import { limits } from "../../workers/platform/limits.ts";
import { ownCommand } from "../launcher/paths.ts";
import { clientsOf } from "./clients.ts";
import { reconcile } from "./entries.ts";
import { editFile } from "./files.ts";
import { Unusable } from "./format.ts";
import { synchronize } from "./synchronize.ts";

const url = "http://127.0.0.1:8787";
const keyFile = '/keys/a "b"\\ ü.key';

function clientWith(id: SyncClientId, content?: string | Buffer) {
  const home = fs.mkdtempSync(join(tmpdir(), "patchbay-home-"));
  onTestFinished(() => fs.rmSync(home, { recursive: true }));
  const client = clientsOf({ HOME: home })[id];
  fs.mkdirSync(dirname(client.file), { recursive: true });
  if (content !== undefined) fs.writeFileSync(client.file, content);
  const text = () => fs.readFileSync(client.file, "utf8");
  return {
    ...client,
    home,
    text,
    edit: (change: (text: string) => string) => fs.writeFileSync(client.file, change(text())),
    entries: () => client.format.parse(text().replace("\uFEFF", ""))[client.format.section] as Record<string, object>,
    sync: (servers: string[], other = {}) => synchronize(client, { url, keyFile, servers, ...other }).outcome,
  };
}

const TOML = `# Mine
model = "gpt"   # aligned
notes = """
[mcp_servers.patchbay-a]
"""
big = 9007199254740993
when = 1979-05-27T07:32:00Z

[mcp_servers.a]
command = 'npx' # 日本語 🎛️

[[profiles]]
name = "x"
# The end
`;
const JSONC = `// Mine
{
\t"inputs": [1.0, 9007199254740993],
\t"SECTION": {
\t\t// First
\t\t"a": {"command":   "npx"} // 日本語 🎛️ }
\t\t/* Last */
\t}
}
`;

const samples: [SyncClientId, string, string][] = [
  ["codex", "tables", TOML],
  ["codex", "dotted keys", 'mcp_servers.a.command = "npx"\n'],
  ["codex", "inline servers", '[mcp_servers]\na = { command = "npx" }\n\n\n'],
  [
    "claude",
    "its own state",
    JSON.stringify({ mcpServers: { a: {} }, projects: { "/a": { mcpServers: {} } } }, null, 2),
  ],
  ["claude", "no servers", JSON.stringify({ numStartups: 3, mcpServers: {} }, null, 2)],
  ["cursor", "one line", '{"mcpServers":{"a":{"command":"npx"}}}\n'],
  ["cursor", "comments", JSONC.replace("SECTION", "mcpServers")],
  ["vscode", "comments", JSONC.replace("SECTION", "servers")],
  ["vscode", "a trailing comma", JSONC.replace("SECTION", "servers").replace('"npx"}', '"npx"},')],
];

describe.each(samples)("%s with %s", (id, _name, sample) => {
  test.each([
    ["as it is", sample],
    ["from Windows", `\uFEFF${sample.replaceAll("\n", "\r\n")}`],
    ["with no last line break", sample.trimEnd()],
  ])("%s gets its entries, and then its own bytes back", (_form, original) => {
    const client = clientWith(id, original);
    expect(client.sync(["b", "a"]).added).toEqual(["patchbay-a", "patchbay-b"]);
    expect(client.entries()["patchbay-a"]).toEqual({
      ...(id !== "codex" && { type: "stdio" }),
      command: process.execPath,
      args: [...ownCommand.args, "connect", "--url", url, "--server", "a", "--key-file", keyFile],
    });
    if (original.includes("\r")) expect(client.text()).not.toMatch(/[^\r]\n/);

    const { ino } = fs.statSync(client.file);
    expect(client.sync(["a", "b"]).unchanged).toHaveLength(2);
    expect(fs.statSync(client.file).ino).toBe(ino);
    expect(client.sync(["b"], { keyFile: "/moved" })).toMatchObject({
      removed: ["patchbay-a"],
      updated: ["patchbay-b"],
    });
    client.sync([]);
    expect(client.text()).toBe(original);
  });
});

test.each([
  ["codex", ".codex/config.toml", "mcp_servers"],
  ["claude", ".claude.json", "mcpServers"],
  ["cursor", ".cursor/mcp.json", "mcpServers"],
  ["vscode", "Code/User/mcp.json", "servers"],
] as const)("%s gets a new file only once there is something to put in it", (id, path, section) => {
  const client = clientWith(id);
  client.sync([]);
  expect(fs.existsSync(client.file)).toBe(false);
  client.sync(["a"]);
  expect([client.file.endsWith(path), fs.statSync(client.file).mode & 0o777]).toEqual([true, 0o600]);
  expect(Object.keys(id === "codex" ? client.format.parse(client.text()) : JSON.parse(client.text()))).toEqual([
    section,
  ]);
});

describe.each(["codex", "vscode"] as const)("in %s's file", (id) => {
  test("another Patchbay's entries and the user's own stay, and a clash is reported", () => {
    const client = clientWith(id);
    client.sync(["longer", "shared"], { url: `${url}0` });
    client.sync(["copied", "edited"]);
    client.edit((text) =>
      text.replace("patchbay-copied", "my-copy").replace('"edited", ', '"edited", "--tools", "all", '),
    );
    const before = client.text();
    expect(client.sync(["shared", "edited"]).clashes).toEqual(["patchbay-edited", "patchbay-shared"]);
    client.sync([]);
    expect(client.text()).toBe(before);
  });
});

test("what the user adds to an entry stays as long as the entry, and their comments for good", () => {
  const client = clientWith("codex");
  client.sync(["a"]);
  const added =
    'enabled = false\n\n# About b\n[b]\nc = 1\n\n[mcp_servers."patchbay-a".tools.echo]\napproval_mode = "approve"\n';
  client.edit((text) => text + added);
  client.sync(["a"], { keyFile: "/moved" });
  expect(client.text().endsWith(`"/moved"]\n${added}`)).toBe(true);
  client.sync([]);
  expect(client.text()).toBe("# About b\n[b]\nc = 1\n");
});

test("a comment does not swallow what follows a removed entry", () => {
  const client = clientWith("vscode");
  client.sync(["a"]);
  client.edit(
    () => `{"servers": { // Ours\n"patchbay-a": ${JSON.stringify(client.entries()["patchbay-a"])} /* , */ , "b": {}}}`,
  );
  client.sync([]);
  expect(client.text()).toBe('{"servers": { // Ours\n /* , */  "b": {}}}');
});

test.each([
  ["codex", 'token = "secret\n', "is not valid TOML, at line 1"],
  ["codex", "mcp_servers = 1", "does not hold servers by name"],
  ["codex", "mcp_servers = { a = {} }", "Use [mcp_servers.<name>] tables"],
  ["codex", Buffer.from("\uFEFFa = 1", "utf16le"), "is not UTF-8"],
  ["claude", '{\n"token": secret}', "is not valid JSON, at line 2"],
  ["cursor", "[]", "does not hold a JSON object"],
  ["vscode", "[".repeat(100_000), "is nested too deeply"],
] as const)("%s's file is left alone, case %#", (id, content, cause) => {
  const client = clientWith(id, content);
  expect(() => client.sync(["a"])).toThrow(cause);
  expect(() => client.sync(["a"])).not.toThrow("secret");
  expect(fs.readFileSync(client.file).equals(Buffer.from(content))).toBe(true);
});

test("a link stays a link, a mode stays, and a read-only file is not replaced", () => {
  const client = clientWith("codex");
  fs.symlinkSync("../dotfile", client.file);
  client.sync(["a"]);
  fs.chmodSync(client.file, 0o664);
  client.sync(["b"]);
  expect(fs.readlinkSync(client.file)).toBe("../dotfile");
  expect(fs.statSync(client.file).mode & 0o777).toBe(0o664);
  fs.chmodSync(client.file, 0o444);
  expect(() => client.sync([])).toThrow("is read-only");
  expect(fs.readdirSync(client.home).sort()).toEqual([".codex", "dotfile"]);
});

test("an edit that another program makes meanwhile is kept", () => {
  const client = clientWith("codex", "a");
  const editing = (meanwhile: (text: string) => string) => () =>
    editFile(client.file, (text) => {
      client.edit(meanwhile);
      return { text: `${text} ours` };
    });
  editing(() => "a theirs")();
  expect(client.text()).toBe("a theirs ours");
  expect(editing((text) => `${text}.`)).toThrow("keeps being changed");
  expect(fs.readdirSync(dirname(client.file))).toEqual(["config.toml"]);
});

test("Codex's config is under CODEX_HOME where that is set", () => {
  const { home } = clientWith("claude");
  const codex = clientsOf({ HOME: home, CODEX_HOME: join(home, "elsewhere") }).codex;
  synchronize(codex, { url, keyFile, servers: ["wiki"] });
  expect(fs.readFileSync(join(home, "elsewhere/config.toml"), "utf8")).toMatch(/^\[mcp_servers\.\S*wiki\]$/m);
  expect(fs.existsSync(join(home, ".codex"))).toBe(false);
});

test("a client is found on the search path, but not among a project's packages", () => {
  const { home } = clientWith("claude");
  const foundIn = (folder: string) => {
    fs.mkdirSync(join(home, folder), { recursive: true });
    fs.writeFileSync(join(home, folder, "codex"), "", { mode: 0o755 });
    return clientsOf({ HOME: home, PATH: join(home, folder) }).codex.isInstalled();
  };
  expect([foundIn("bin"), foundIn("node_modules/.bin")]).toEqual([true, false]);
});

describe("whatever the entries", () => {
  const formatOf = (id: SyncClientId) => clientsOf({ HOME: tmpdir() })[id].format;
  const wishes = fc.record({
    url: fc.constant(url),
    keyFile: fc.constantFrom(keyFile, "/moved"),
    servers: fc.subarray([..."abcd"]),
  });

  test("any series of them leaves just the last, and taking those out gives the file's own bytes back", () => {
    const forms = samples.flatMap(([id, , text]) =>
      [text, text.replaceAll("\n", "\r\n"), text.trimEnd()].map((each) => [id, each] as const),
    );
    const property = fc.property(
      fc.constantFrom(...forms),
      fc.array(wishes, { maxLength: 4 }),
      ([id, original], series) => {
        const format = formatOf(id);
        let text = original;
        for (const wanted of [...series, { url, keyFile, servers: [] }]) {
          ({ text } = reconcile(format, text, wanted));
          expect(reconcile(format, text, wanted)).toMatchObject({
            text,
            outcome: { unchanged: wanted.servers.map((name) => `patchbay-${name}`) },
          });
        }
        expect(text).toBe(original);
      },
    );
    fc.assert(property, seeded(200));
  });

  test("a damaged file is edited so that nothing is left to do, or is left alone with a reason", () => {
    const files = fc.constantFrom(...samples).chain(([id, , sample]) => {
      const { text } = reconcile(formatOf(id), sample, { url, keyFile, servers: ["a", "b"] });
      return fc.tuple(fc.constant(formatOf(id)), mutated(fc.constant(text), ["/* , */", "// }\n", "# c\n"]));
    });
    const property = fc.property(files, wishes, ([format, damaged], wanted) => {
      const { value } = outcomeOf(() => reconcile(format, damaged, wanted), Unusable);
      if (value) expect(reconcile(format, value.text, wanted).text).toBe(value.text);
    });
    fc.assert(property, seeded(1000));
  });

  test.each(["codex", "cursor"] as const)(
    "%s takes one for every server that there can be, moves them and loses them",
    (id) => {
      const servers = Array.from({ length: limits.serversPerOrganization }, (_, index) => `server-${index}`);
      const client = clientWith(id);
      expect(client.sync(servers).added).toHaveLength(servers.length);
      expect(client.sync(servers, { keyFile: "/moved" }).updated).toHaveLength(servers.length);
      expect(client.sync([]).removed).toHaveLength(servers.length);
    },
  );
});

test("a file is edited up to the limit, and one far above it is not read", () => {
  const client = clientWith("claude", `{"history": "${"a".repeat(limits.clientConfigBytes - 1000)}"}`);
  expect(client.sync(["a"]).added).toEqual(["patchbay-a"]);
  fs.truncateSync(client.file, 100 * limits.clientConfigBytes);
  expect(() => client.sync(["a"])).toThrow("limit of 64 MiB");
});
