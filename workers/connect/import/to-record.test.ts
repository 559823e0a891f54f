import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { madeOf, outcomeOf, seeded } from "../../../tests/support/fuzz.ts";
import { ApiError } from "../../platform/errors.ts";
import { fillIn } from "../../servers/placeholders.ts";
import { readEntry } from "./client-entry.ts";
import { Spellings } from "./spellings.ts";
import { toRecord } from "./to-record.ts";

const url = "https://mcp.example.com/mcp";
const draft = (settings: unknown, values: Record<string, string> = {}) =>
  toRecord(readEntry(settings), new Map(Object.entries(values)));

test.each<[string, object, object]>([
  ["a command", { command: "node", args: ["a.js", 80] }, { type: "stdio", command: "node", args: ["a.js", "80"] }],
  [
    "OpenCode's list",
    { type: "local", command: ["uvx", "a"], environment: { A: "1" } },
    { args: ["a"], envKeys: ["A"] },
  ],
  ["Zed's object", { command: { path: "a", args: ["b"], env: { A: "1" } } }, { command: "a", credentials: { A: "1" } }],
  ["Goose's words", { cmd: "a", envs: { A: "1" }, env_keys: ["B"] }, { command: "a", envKeys: ["B", "A"] }],
  ["a command line", { command: 'npx -y a "b c"' }, { command: "npx", args: ["-y", "a", "b c"] }],
  ["a path with a space", { command: "C:\\Program Files\\a.exe" }, { command: "C:\\Program Files\\a.exe", args: [] }],
  ["cmd /c", { command: "cmd", args: ["/c", "npx", "a"] }, { command: "cmd", args: ["/c", "npx", "a"] }],
  ["an absolute cwd", { command: "a", cwd: "/srv/a" }, { cwd: "/srv/a" }],
  ["`url`", { url }, { type: "http", url }],
  ["`serverUrl`", { serverUrl: url }, { type: "http", url }],
  ["`httpUrl`", { httpUrl: `${url}/sse` }, { type: "http" }],
  ["an untyped URL of SSE", { url: `${url}/sse?a=b` }, { type: "sse" }],
  ["a stated type", { type: "streamableHttp", url: `${url}/sse` }, { type: "http" }],
  ["`disabled`", { url, disabled: true }, { enabled: false }],
  ["`enabled`", { url, enabled: "no" }, { enabled: false }],
  ["Roo Code's limits", { url, timeout: 90, disabledTools: ["a"] }, { timeoutSeconds: 90, disabledTools: ["a"] }],
  ["Gemini CLI's limits", { url, timeout: 30_000, excludeTools: ["a"] }, { timeoutSeconds: 30, disabledTools: ["a"] }],
  [
    "Codex's limits",
    { url, tool_timeout_sec: 1.5, disabled_tools: ["a"] },
    { timeoutSeconds: 2, disabledTools: ["a"] },
  ],
  ["OpenCode's timeout", { type: "remote", url, timeout: 5000 }, { timeoutSeconds: undefined }],
  ["Continue's headers", { url, requestOptions: { headers: { "X-A": "1" } } }, { headers: { "X-A": "1" } }],
  [
    "Codex's headers",
    { url, bearer_token_env_var: "T", http_headers: { "X-A": "1" }, env_http_headers: { "X-B": "B" } },
    { headers: { "X-A": "1", "X-B": "${B}", Authorization: "Bearer ${T}" }, envKeys: ["B", "T"] },
  ],
  [
    "Cursor's OAuth app",
    { url, auth: { CLIENT_ID: "id", CLIENT_SECRET: "s", scopes: ["read"] } },
    { auth: { type: "oauth2", clientId: "id", clientSecret: "s", scopes: ["read"] } },
  ],
])("reads %s", (_form, settings, fields) => {
  expect(draft(settings).fields).toMatchObject(fields);
});

test.each([
  [null, "must be an object"],
  [{ args: ["a"] }, "neither a command nor a url"],
  [{ command: "a", args: "b" }, "args: must be a list"],
  [{ command: "a", env: { A: {} } }, "env.A: must be a text"],
  [{ type: "websocket", url }, "type: must be stdio, http or sse"],
  [{ type: "http", command: "a" }, "url: is needed"],
  [{ command: "npx", args: ["mcp-remote"] }, "no URL"],
  [{ command: "npx", args: ["mcp-remote", url, "--header", "Bearer a"] }, "Name: value"],
  [{ command: "/bin/node", args: ["/opt/patchbay.js", "connect", "--server", "a"] }, "leads to Patchbay"],
  [{ command: "patchbay", args: ["connect"] }, "leads to Patchbay"],
])("%j is of no use", (settings, reason) => {
  expect(() => draft(settings)).toThrow(reason);
});

test.each([
  [{ command: "a", cwd: "./b" }, "cwd was left out"],
  [{ command: "a", alwaysAllow: [], envFile: ".env" }, "left out: alwaysAllow, envFile"],
  [{ command: "a", args: ["/home/ada"] }, "must exist on the runner"],
  [{ command: "a", includeTools: ["b"] }, "only some of its tools"],
  [{ url, headers: { "Content-Type": "application/json" } }, "Content-Type was left out"],
])("%j gets a note", (settings, note) => {
  expect(draft(settings).notes).toContainEqual(expect.stringContaining(note));
});

describe("placeholders", () => {
  const SPELLINGS = [
    "${B}",
    "${env:B}",
    "${input:B}",
    "{env:B}",
    "${B:-}",
    "${{ secrets.B }}",
    "{file:b}",
    "$B",
    "%BBB%",
  ];

  test.each([...SPELLINGS, "<token>", "YOUR_API_KEY"])("%s leaves a variable or a header to be filled in", (value) => {
    const local = draft({ command: "a", env: { A: value } }).fields;
    expect([local.envKeys, local.credentials]).toEqual([["A"], {}]);
    const remote = draft({ url, headers: { Authorization: `Bearer ${value}` } }).fields;
    expect([remote.envKeys?.length, remote.credentials]).toEqual([1, {}]);
    expect(remote.headers?.Authorization).toMatch(/^Bearer \$?\{/);
  });

  test.each(["pa$SWORD", "$2b$10$abc", "100%ABC%", '{"a":1}'])("%s is a value", (value) => {
    expect(draft({ command: "a", env: { A: value } }).fields.credentials).toEqual({ A: value });
  });

  test("a variable takes a default, its parts or its whole value", () => {
    const entry = { command: "a", env: { DSN: "db://ada:hunter2@${HOST}:${PORT:-5432}", MODE: "${MODE:-fast}" } };
    const { fields, notes } = draft(entry);
    expect(fields.credentials).toEqual({ MODE: "fast" });
    expect(notes).toEqual(["DSN was made of ${HOST} and other text. It needs its whole value."]);
    expect(draft(entry, { HOST: "h" }).fields.credentials?.DSN).toBe("db://ada:hunter2@h:5432");
    expect(draft(entry, { DSN: "d", MODE: "m", OTHER: "o" }).fields.credentials).toEqual({ DSN: "d", MODE: "m" });
  });

  test("an empty variable is passed on empty", () => {
    expect(draft({ command: "a", env: { A: "", B: null } }).fields).toMatchObject({ envKeys: [], env: { A: "" } });
  });

  test("arguments stay as written, and declare their keys", () => {
    const args = ["--key=${env:KEY}", "${PORT:-80}", "${HOME}/a", "$1"];
    const { fields } = draft({ command: "a", args, env: { KEY: "k" } });
    expect(fields).toMatchObject({ args, argKeys: ["KEY", "PORT", "HOME"] });
    expect(fields.credentials).toEqual({ KEY: "k", PORT: "80" });
  });

  test("a URL or a command needs its values at once", () => {
    const entry = { url: "https://${input:host}/${PATH:-mcp}" };
    expect(draft(entry)).toMatchObject({ fields: entry, required: ["host"] });
    expect(draft(entry, { host: "mcp.example.com" })).toMatchObject({ fields: { url }, required: [] });
    expect(draft({ command: "${HOME}/a", env: { HOME: "/secret" } }).required).toEqual(["HOME"]);
  });
});

describe("mcp-remote", () => {
  test.each([
    ["npx", "-y", "mcp-remote@0.1.29", url, "3334", "--allow-http"],
    ["npx", "-p", "mcp-remote@latest", "mcp-remote", url],
    ["cmd.exe", "/c", "npx", "mcp-remote", url],
    ["cmd", "/c", `npx -y mcp-remote ${url}`],
    ["bash", "-lc", `exec npx mcp-remote '${url}'`],
    ["C:\\Program Files\\nodejs\\npx.cmd", "mcp-remote", url],
    ["bunx", "mcp-remote", "--host", "localhost", url],
    ["pnpm", "dlx", "mcp-remote", url],
    ["/usr/local/bin/mcp-remote", url],
  ])("is unwrapped from %s %s %s", (command, ...args) => {
    const { fields, guesses } = draft({ command, args });
    expect(fields).toMatchObject({ type: "http", url });
    expect(fields).not.toHaveProperty("command");
    expect(guesses).toEqual({ type: true, auth: true, wrappersLogin: true });
  });

  test.each([
    ["npx", "other-tool", "mcp-remote", url],
    ["npx", "mcp-remote-control", url],
    ["sh", "-c", `npx mcp-remote ${url} --header "A: $(cat key)"`],
  ])("is not seen in %s %s %s", (command, ...args) => {
    expect(draft({ command, args }).fields).toMatchObject({ type: "stdio", command, args });
  });

  test("hands over its headers, their variables and its transport", () => {
    const headers = ["--header", "Authorization:${AUTH}", "--header=X-Team: a:b"];
    const args = ["mcp-remote", url, ...headers, "--transport", "sse-only", "--ignore-tool", "erase"];
    const { fields, guesses } = draft({ command: "npx", args, env: { AUTH: "Bearer k", DEBUG: "1" } });
    expect(fields).toMatchObject({ type: "sse", envKeys: ["AUTH"], disabledTools: ["erase"] });
    expect(fields.headers).toEqual({ Authorization: "${AUTH}", "X-Team": "a:b" });
    expect(fields.credentials).toEqual({ AUTH: "Bearer k" });
    expect(guesses).toEqual({ type: false, auth: false, wrappersLogin: false });
  });

  test("hands over its OAuth app", () => {
    const client = ["--static-oauth-client-info", '{"client_id": "id", "client_secret": "${SECRET}"}'];
    const args = ["mcp-remote", url, ...client, "--static-oauth-client-metadata", '{"scope": "a b"}'];
    const { auth } = draft({ command: "npx", args, env: { SECRET: "s" } }).fields;
    expect(auth).toEqual({ type: "oauth2", clientId: "id", clientSecret: "s", scopes: ["a", "b"] });
  });
});

test("any settings give a draft or a reason, and a variable's or a header's value is only ever among the secrets", () => {
  const text = madeOf(
    [
      "npx ",
      "mcp-remote",
      url,
      "--header",
      "A:",
      "--static-oauth-client-info",
      "sh",
      "-c",
      "${A}",
      "${A:-b}",
      "{env:",
      "$A",
      "<a>",
      "}",
      '"',
      " ",
    ],
    4,
  );
  const secrets = fc.dictionary(
    fc.constantFrom("A", "Authorization", "__proto__", "host", ""),
    text.map((each) => `${each}hunter2`),
  );
  const usual = { command: text, args: fc.array(text), url: text, env: secrets, headers: secrets };
  const odd = fc.dictionary(
    fc.constantFrom(...Object.keys(Spellings.shape)),
    fc.oneof(text, fc.jsonValue({ maxDepth: 2 })),
    { maxKeys: 2 },
  );
  const property = fc.property(fc.record(usual, { requiredKeys: [] }), odd, (settings, others) => {
    const { value, refusal } = outcomeOf(() => draft({ ...settings, ...others }), ApiError);
    const { credentials: _sealed, headers: _alsoSealed, ...open } = value?.fields ?? {};
    expect(JSON.stringify([open, value?.notes, refusal?.message])).not.toContain("hunter2");
  });
  fc.assert(property, seeded(1000));
});

test("placeholders are filled in one pass, so that a value is never read for more of them", () => {
  const spellings = ["${A}", "${env:A}", "${input:A}", "{env:A}", "${A:-b}"];
  const parts = fc.array(fc.constantFrom(...spellings, "${OTHER}", "$&", "} ", " $ ", "{ "));
  const property = fc.property(parts, madeOf([...spellings, "$&", "$1"]), (written, value) => {
    const expected = written.map((part) => (spellings.includes(part) ? value : part));
    expect(fillIn(written.join(""), new Map([["A", value]]))).toBe(expected.join(""));
  });
  fc.assert(property, seeded());
});
