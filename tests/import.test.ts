import { afterEach, expect, test } from "vitest";
import { limits } from "../workers/platform/limits.ts";
import { startAuthorizationServer } from "./fixtures/authorization-server.ts";
import { listen } from "./fixtures/http.ts";
import { startProtectedServer } from "./fixtures/protected-server.ts";
import { startSdkServer } from "./fixtures/sdk-servers.ts";
import { addAgent, keyOfAgent } from "./support/agents.ts";
import { loginsTo } from "./support/logins.ts";
import { addMember, ownerOf } from "./support/members.ts";
import type { Json } from "./support/patchbay.ts";
import { bareClient, endpoint, withTools } from "./support/rpc.ts";
import { forThisFile, forThisTest, patchbayForThisFile, stopAsking } from "./support/setup.ts";
import { handleFor, STDIO_FIXTURE } from "./support/stdio.ts";
import { storedText } from "./support/stored.ts";

const patchbay = await patchbayForThisFile({ OUTSIDE_TOKEN: "from-patchbays-environment" });
const upstream = await forThisFile(startSdkServer("modern"));
const { url } = upstream;
const client = bareClient("modern", endpoint(patchbay));

const send = (body: object, api = patchbay.api) => api("POST", "/api/mcp/import", body);
const textOf = (mcpServers: object) => JSON.stringify({ mcpServers });
const importing = (entries: object, extras = {}) => send({ text: textOf(entries), ...extras });
const stored = async (): Promise<Json[]> => (await patchbay.api("GET", "/api/mcp/servers")).body;
const storedNames = async () => (await stored()).map(({ name }) => name);
const lastHeaders = () => upstream.requests.at(-1)?.headers;

afterEach(async () => {
  for (const { id } of await stored()) await patchbay.api("DELETE", `/api/mcp/servers/${id}`);
  upstream.requests.length = 0;
});

const LOCAL = { type: "stdio", command: "npx", args: ["-y", "notes"], envKeys: ["TOKEN"], needs: [{ key: "TOKEN" }] };

test.each([
  ["Claude", '{"mcpServers": {"notes": {"command": "npx", "args": ["-y", "notes"], "env": {"TOKEN": "${TOKEN}"}}}}'],
  [
    "a bare entry",
    '\uFEFF```json\r\n"notes": {"command": "npx", "args": ["-y", "notes",], "env": {"TOKEN": "<token>"}},\r\n```',
  ],
  [
    "VS Code",
    '{"servers": {/* mine */ "notes": {"command": "npx", "args": ["-y", "notes"], "env": {"TOKEN": "${input:t}"}}}}',
  ],
  [
    "Zed",
    '{"context_servers": {"notes": {"command": {"path": "npx", "args": ["-y", "notes"], "env": {"TOKEN": "$T"}}}}}',
  ],
  [
    "OpenCode",
    '{"mcp": {"notes": {"type": "local", "command": ["npx", "-y", "notes"], "environment": {"TOKEN": "{env:T}"}}}}',
  ],
  ["Codex", '[mcp_servers.notes]\ncommand = "npx"\nargs = ["-y", "notes"]\nenv_vars = ["TOKEN"]'],
  ["Continue", "mcpServers:\n- name: Notes\n  command: npx\n  args: [-y, notes]\n  env:\n    TOKEN: ${{ secrets.T }}"],
  ["Goose", "extensions:\n  notes:\n    type: stdio\n    cmd: npx\n    args: [-y, notes]\n    env_keys: [TOKEN]"],
])("previews the config of %s", async (_client, text) => {
  const { status, body } = await send({ text, dryRun: true });
  expect(status).toBe(200);
  expect(body).toMatchObject({ servers: [{ name: "notes", ...LOCAL }], skipped: [] });
});

test("a preview shows whole records, and neither stores, contacts nor repeats anything", async () => {
  const entries = {
    "Team Wiki": { url, headers: { "X-Key": "header-secret" } },
    local: { command: "node", env: { KEY: "env-secret", DSN: "db://ada:mixed-secret@${HOST}" }, disabled: true },
  };
  const { body, text } = await importing(entries, { dryRun: true });
  expect(body.servers).toMatchObject([
    { name: "team-wiki", originalName: "Team Wiki", title: "Team Wiki", headerKeys: ["X-Key"], status: "untested" },
    { name: "local", envKeys: ["KEY", "DSN"], missing: ["ALLEN_DSN"], status: "disabled" },
  ]);
  expect(text).not.toContain("-secret");
  expect([await stored(), upstream.requests]).toEqual([[], []]);

  const added = await importing(entries);
  const [record] = await stored();
  expect(Object.keys(body.servers[1]).sort()).toEqual(
    [...Object.keys(record), "originalName", "notes", "needs"].sort(),
  );
  expect(added.text + storedText(patchbay)).not.toMatch(/(?:header|env|mixed)-secret/);
});

test("the tools are usable on the very next request, with the config's headers and switches", async () => {
  const headers = { "X-Team": "blue", Authorization: "Bearer ${input:token}" };
  const choices = { Wiki: { values: { token: "given-token" } } };
  const { status, body, text } = await importing({ Wiki: { url, headers, disabledTools: ["throw"] } }, { choices });
  expect((await client.call("wiki__picture")).result.content).not.toEqual([]);
  expect(lastHeaders()).toMatchObject({ "x-team": "blue", authorization: "Bearer given-token" });
  expect((await client.call("wiki__throw")).error).toBeDefined();
  expect(status).toBe(201);
  expect(body.servers).toMatchObject([{ status: "connected", needs: [] }]);
  expect(text).not.toContain("given-token");
});

test("a program runs on the very next request, with its variables and arguments filled in", async () => {
  const args = ["/c", "node", STDIO_FIXTURE, "--key=${env:KEY}", "${PORT:-80}"];
  const env = { PLAIN: "plain", EMPTY: "", TOKEN: "${input:token}" };
  const choice = { values: { KEY: "k", TOKEN: "t" }, mounts: [{ path: STDIO_FIXTURE, readOnly: true }] };
  const { body } = await importing({ local: { command: "cmd", args, env } }, { choices: { local: choice } });
  const seen = await handleFor(patchbay, await stopAsking(patchbay, body.servers[0])).inspect();
  expect(seen).toMatchObject({ args: ["--key=k", "80"], env: { PLAIN: "plain", EMPTY: "", TOKEN: "t" } });
  expect(body.servers).toMatchObject([{ status: "connected", args }]);
});

test("an agent sees an imported program's tool by name, fetches it by a search, and calls it with the config's token", async () => {
  const { name } = await addAgent(patchbay);
  const github = { command: "node", args: [STDIO_FIXTURE], env: { GITHUB_TOKEN: "ghp_from-the-config" } };
  const choices = { github: { mounts: [{ path: STDIO_FIXTURE, readOnly: true }] } };
  await stopAsking(patchbay, (await importing({ github }, { choices, agents: [name] })).body.servers[0]);
  const agent = bareClient("legacy", withTools(await keyOfAgent(patchbay, patchbay, name), "deferred"));

  const listed = await agent.tools();
  expect(listed.map((tool) => tool.name)).not.toContain("github__inspect");
  expect(listed.find((tool) => tool.name === "ToolSearch").description).toMatch(/github.*inspect/);
  const { result } = await agent.call("ToolSearch", { query: "select:mcp__github__inspect" });
  expect(result.structuredContent.tools).toMatchObject([
    { name: "github__inspect", fullName: "mcp__github__inspect", inputSchema: { type: "object" } },
  ]);
  expect(JSON.stringify(await agent.call("mcp__github__inspect"))).toContain("ghp_from-the-config");
  expect(JSON.stringify(await stored()) + storedText(patchbay)).not.toContain("ghp_from-the-config");
});

test("a program does not start with a placeholder that only Patchbay's environment could fill", async () => {
  const entry = { command: "node", args: [STDIO_FIXTURE, "${HOME}"], env: { KEYS: "${SEALING_KEYS}" } };
  const [server] = (await importing({ local: entry })).body.servers;
  expect(server).toMatchObject({ status: "failed", missing: ["ALLEN_KEYS", "ALLEN_HOME"] });
  expect(server.lastError).toContain("ALLEN_HOME");
});

test("a placeholder is a credential to fill in, and never takes a value from Patchbay's environment", async () => {
  const headers = { "X-A": "${OUTSIDE_TOKEN}", "X-B": "${HOME}", "X-C": "${AUTH_SECRET}" };
  const [server] = (await importing({ wiki: { url, headers } })).body.servers;
  expect(server.missing).toEqual(["ALLEN_OUTSIDE_TOKEN", "ALLEN_HOME", "ALLEN_AUTH_SECRET"]);
  expect(upstream.requests).toEqual([]);

  const credentials = { OUTSIDE_TOKEN: "a", HOME: "b", AUTH_SECRET: "c" };
  expect((await patchbay.api("PUT", `/api/mcp/servers/${server.id}`, { credentials })).body.status).toBe("connected");
  expect(lastHeaders()).toMatchObject({ "x-a": "a", "x-b": "b", "x-c": "c" });
});

test("a placeholder in a URL is previewed as written, and needed for the import", async () => {
  const written = "http://${input:host}/mcp";
  const text = JSON.stringify({
    inputs: [{ id: "host", description: "The host" }],
    servers: { wiki: { url: written } },
  });
  expect((await send({ text, dryRun: true })).body.servers).toMatchObject([
    { url: written, needs: [{ key: "host", required: true, description: "The host" }] },
  ]);
  expect(await send({ text })).toMatchObject({
    status: 200,
    body: { skipped: [{ name: "wiki", code: "needs_values" }] },
  });
  const { body } = await send({ text, choices: { wiki: { values: { host: new URL(url).host } } } });
  expect(body.servers).toMatchObject([{ url, status: "connected" }]);
});

test("an mcp-remote wrapper becomes its server, with the transport that the server speaks", async () => {
  const sse = await forThisTest(startSdkServer("sse"));
  const { body } = await importing({
    keyed: {
      command: "npx",
      args: ["mcp-remote", url, "--header", "Authorization:${AUTH}"],
      env: { AUTH: "Bearer k" },
    },
    open: { command: "cmd", args: ["/c", "npx", "mcp-remote", sse.url, "--transport", "sse-only"] },
    guessed: { command: "npx", args: ["mcp-remote", url.replace(/mcp$/, "sse")] },
  });
  expect(body.servers).toMatchObject([
    { type: "http", url, command: null, status: "connected" },
    { type: "sse", url: sse.url, auth: { type: "none" }, status: "connected" },
    { type: "http", status: "connected", notes: expect.arrayContaining([expect.stringContaining("Streamable HTTP")]) },
  ]);
  await stopAsking(patchbay, body.servers[0]);
  await client.call("keyed__picture");
  expect(lastHeaders()?.authorization).toBe("Bearer k");
});

test("a server that asks for a login gets OAuth, unless the config has a key for it", async () => {
  const guarded = await forThisTest(startProtectedServer(await forThisTest(startAuthorizationServer())));
  const { body } = await importing({
    wiki: { command: "npx", args: ["mcp-remote", guarded.url] },
    keyed: { url: guarded.url, headers: { Authorization: "Bearer stale" } },
  });
  expect(body.servers).toMatchObject([
    { auth: { type: "oauth2" }, status: "untested", login: { state: "signed_out" } },
    { auth: { type: "none" }, status: "failed" },
  ]);
  const owner = await ownerOf(patchbay);
  await stopAsking(patchbay, body.servers[0]);
  await loginsTo(patchbay, body.servers[0]).logIn(owner, "ada");
  expect(await loginsTo(patchbay, body.servers[0]).whoami(owner)).toContain("ada");
});

test("a bare refusal means a login behind mcp-remote, and a missing key elsewhere", async () => {
  const closed = await forThisTest(listen((_request, response) => response.writeHead(401).end()));
  const entries = { wrapped: { command: "npx", args: ["mcp-remote", closed.url] }, plain: { url: closed.url } };
  expect((await importing(entries)).body.servers).toMatchObject([
    { auth: { type: "oauth2" } },
    { auth: { type: "none" }, lastErrorCode: "needs_key" },
  ]);
});

test("importing twice makes no duplicates, also at the same moment", async () => {
  const entries = {
    Wiki: { url },
    wiki: { url },
    "A name that is much too long to keep": { command: "a", disabled: true },
  };
  const together = await Promise.all([importing(entries), importing(entries), importing(entries)]);
  expect(together.flatMap(({ body }) => body.servers)).toHaveLength(3);
  const again = await importing(entries);
  expect(again.status).toBe(200);
  expect(again.body.skipped.map(({ code }: Json) => code)).toEqual(Array(3).fill("already_present"));
  expect(await stored()).toHaveLength(3);
});

test("an entry is still known once the secret in its arguments has been moved into a credential", async () => {
  const entries = { keyed: { command: "a", args: ["--api-key", "0123456789abcdef"], disabled: true } };
  const [{ id }] = (await importing(entries)).body.servers;
  const moved = { args: ["--api-key", "${KEY}"], argKeys: ["KEY"], credentials: { KEY: "0123456789abcdef" } };
  await patchbay.api("PUT", `/api/mcp/servers/${id}`, moved);
  expect((await importing(entries)).body.skipped).toMatchObject([{ code: "already_present" }]);
});

test("a preview points out a blank in an argument, and what docker needs", async () => {
  const text = JSON.stringify({ boxed: { command: "docker", args: ["run", "--token=<your-token>"] } });
  const [{ notes }] = (await patchbay.api("POST", "/api/mcp/import", { text, dryRun: true })).body.servers;
  expect(notes).toEqual([expect.stringContaining("left for you to fill in"), expect.stringContaining("needs docker")]);
});

test("a different server keeps its name, and the entry can take another", async () => {
  const record = await patchbay.addServer({ name: "wiki", url: `${url}?old` });
  const entries = { wiki: { url }, other: { url } };
  expect((await importing(entries, { only: ["wiki"] })).body).toMatchObject({
    servers: [],
    skipped: [{ code: "name_taken" }],
  });
  await importing(entries, { only: ["wiki"], choices: { wiki: { name: "new-wiki" } } });
  expect(await stored()).toMatchObject([{ name: "new-wiki", url }, record]);
  expect((await importing(entries, { only: ["wiki"] })).body.skipped[0].reason).toContain(
    'already here, as "new-wiki"',
  );
});

test("a bad entry is skipped with its reason, and the others are added", async () => {
  const entries = { empty: {}, ftp: { url: "ftp://example.com" }, good: { url }, renamed: { url }, clash: { url } };
  const { status, body } = await importing(entries, {
    choices: { renamed: { name: "No Slug" }, clash: { name: "good" } },
  });
  expect(status).toBe(201);
  expect(body.skipped.map(({ name, reason }: Json) => `${name}: ${reason}`)).toEqual([
    "empty: It has neither a command nor a url.",
    expect.stringMatching(/^ftp: url: must be a full URL/),
    expect.stringMatching(/^renamed: name: must be lower-case/),
    'clash: An earlier entry has the name "good".',
  ]);
  expect(await storedNames()).toEqual(["good"]);
});

test("a member imports remote servers only, and learns nothing of a private one", async () => {
  await patchbay.addServer({ name: "private", url, sharing: "private" });
  const { api } = await addMember(patchbay);
  const text = textOf({
    local: { command: "node" },
    wrapped: { command: "npx", args: ["mcp-remote", url] },
    private: { url },
  });
  expect((await send({ text }, api)).body).toMatchObject({
    servers: [{ name: "wrapped" }],
    skipped: [
      { name: "local", code: "not_allowed", reason: expect.stringContaining("admins") },
      { code: "name_taken" },
    ],
  });
});

const many = (count: number) => textOf(Object.fromEntries(Array.from({ length: count }, (_, n) => [`s${n}`, { url }])));

test.each([
  ["a broken text", { text: '```json\n{\n  "a": }\n```' }, 400, { code: "unreadable_config", line: 3, column: 8 }],
  ["a text with no servers", { text: '{"theme": "dark"}' }, 400, { code: "no_servers" }],
  ["an unknown agent", { text: many(1), agents: ["helper"] }, 400, { field: "agents.0" }],
  ["a choice of no entry", { text: many(1), only: ["s0", "s1"] }, 400, { field: "only" }],
  ["too many entries", { text: many(limits.importEntries + 1), dryRun: true }, 413, { field: "text" }],
  ["too many at once", { text: many(limits.serversPerImport + 1) }, 413, { field: "only" }],
])("%s is refused, and nothing is stored", async (_fault, request, status, body) => {
  expect(await send(request)).toMatchObject({ status, body });
  expect(await stored()).toEqual([]);
});
