import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { anyText, seeded } from "../../../tests/support/fuzz.ts";
import { readChallenge } from "../../credentials/oauth/challenge.ts";
import { limits } from "../../platform/limits.ts";
import { quoteWithout } from "../../platform/quoting.ts";
import type { Connection } from "../connection.ts";
import { readRejection } from "./rejections.ts";

type Circumstances = { inSession?: boolean; sent?: Record<string, string>; headers?: Record<string, string> };

function judge(status: number, body: BodyInit, { inSession = false, sent = {}, headers }: Circumstances = {}) {
  const response = new Response(body, { status, headers });
  return readRejection({ headers: sent, secrets: [] } as Connection, response, { id: "ours", inSession });
}
const failure = (...given: Parameters<typeof judge>) =>
  judge(...given).then(
    () => expect.unreachable(),
    (error) => error,
  );
const rpcError = (id: string | null, message = "No.") =>
  JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32000, message } });

describe("a lost session, after which a call is sent again,", () => {
  test.each([
    "Bad Request: No valid session ID provided",
    "Bad Request: Server not initialized",
    "Bad Request: Mcp-Session-Id header is required",
    "Bad Request: Unsupported protocol version",
    "Invalid session ID",
    "Session 4f2a not found",
    "session has expired",
  ])("is read from a 400 that says %j", async (words) => {
    const lost = { code: "session_lost", mayHaveRun: false };
    expect(await failure(400, words)).toMatchObject(lost);
    expect(await failure(400, rpcError(null, words))).toMatchObject(lost);
  });

  test("is read from a 404 only within a session", async () => {
    expect((await failure(404, "", { inSession: true })).code).toBe("session_lost");
    expect((await failure(404, "")).code).toBe("not_mcp");
  });

  test.each([
    [400, -32602, "Debug session 42 not found"],
    [400, -32603, "Debug session 42 not found"],
    [404, 404, "Session 42 not found"],
    [404, -32000, "There is no such customer"],
    [404, -32002, "Resource not found"],
  ])("is never read from a handler's own %i with %i, %j", async (status, code, message) => {
    const body = JSON.stringify({ jsonrpc: "2.0", id: "ours", error: { code, message } });
    expect(await judge(status, body, { inSession: true })).toEqual({ error: { code, message } });
  });

  test("is never read from a 500, whatever it says", async () => {
    const outcome = await failure(500, "Session not found", { inSession: true });
    expect(outcome).toMatchObject({ code: "server_error", mayHaveRun: true });
  });
});

test.each([
  [400, "ours"],
  [400, null],
  [429, null],
  [500, "ours"],
])("a %i with a JSON-RPC error for the id %j is the reply", async (status, id) => {
  expect(await judge(status, rpcError(id))).toEqual({ error: { code: -32000, message: "No." } });
});

test.each([
  [500, rpcError(null), "server_error", true],
  [502, rpcError("theirs"), "server_error", true],
  [408, "", "server_error", false],
  [413, "", "server_error", false],
  [429, "Slow down", "server_error", false],
  [405, "", "not_mcp", false],
  [400, '{"jsonrpc":"2.0","id":"ours","result":{}}', "not_mcp", false],
  [403, rpcError("ours"), "needs_key", false],
])("a %i with %j is %s", async (status, body, code, mayHaveRun) => {
  expect(await failure(status, body)).toMatchObject({ code, mayHaveRun });
});

test.each([
  [{ "x-team": "blue" }, "Bearer", "needs_key"],
  [{ "x-access-token": "abc" }, "Bearer", "key_refused"],
  [{ "x-team": "blue" }, 'Bearer resource_metadata="https://example.com"', "needs_oauth"],
  [{ authorization: "abc" }, 'Bearer resource_metadata="https://example.com"', "key_refused"],
])("a 401 to %j, with the challenge %s, is %s", async (sent, challenge, code) => {
  expect((await failure(401, "", { sent, headers: { "www-authenticate": challenge } })).code).toBe(code);
});

describe("the message", () => {
  test("quotes the server on one short line", async () => {
    const { message } = await failure(500, `Out of\r\n\tmemory ${"x".repeat(5000)}`);
    expect(message).toContain('HTTP 500 with "Out of memory x');
    expect(message.length).toBeLessThan(400);
  });

  test("holds no part of a secret that stands where the quote is cut", async () => {
    const sent = { authorization: "Bearer sk-0123456789abcdef" };
    const { message } = await failure(500, `${"x".repeat(290)} sk-0123456789abcdef`, { sent });
    expect(message).toContain("[secret]");
    expect(message).not.toContain("sk-");
  });

  test.each([
    [{ error: "The database is away" }, "The database is away"],
    [{ error: { message: "Too busy", code: 7 } }, "Too busy"],
    [{ error: "Unavailable", message: "Back at noon", statusCode: 503 }, "Unavailable: Back at noon"],
    [{ state: "down" }, '{"state":"down"}'],
  ])("quotes the words of %j", async (body, words) => {
    const { message } = await failure(503, JSON.stringify(body));
    expect(message).toBe(`The server answered HTTP 503 with "${words}". Check its logs.`);
  });

  test.each([
    [503, 'The server answered HTTP 503 with "Not today." Check its logs.'],
    [401, 'The server needs credentials: it answered HTTP 401 with "Not today." Enter its API key.'],
    [404, 'The URL is not an MCP endpoint: it answered HTTP 404 with "Not today." Check its path'],
  ])("for a %i adds no full stop to the server's own", async (status, words) => {
    expect((await failure(status, "Not today.")).message).toContain(words);
  });

  test.each([
    ["a web page", () => "<h1>Bad gateway</h1>", "text/html; charset=utf-8"],
    ["a huge body", () => "x".repeat(limits.definitionBytes + 1), "text/plain"],
  ])("does not quote %s", async (_name, body, type) => {
    const { message } = await failure(502, body(), { headers: { "content-type": type } });
    expect(message).toBe("The server answered HTTP 502. Check its logs.");
  });
});

test("a challenge gives the parameters of its Bearer scheme, however they are written and whatever is beside it", () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab ,="\\/:', "error=x", ", Bearer ") });
  const parameters = fc.dictionary(fc.constantFrom("realm", "error", "scope", "resource_metadata", "error_uri"), text);
  const style = fc.record({
    equals: fc.constantFrom("=", " = "),
    comma: fc.constantFrom(",", ", "),
    isLoud: fc.boolean(),
  });
  const others = fc.array(fc.tuple(fc.constantFrom("Basic", "DPoP"), parameters), { maxLength: 2 });
  const property = fc.property(
    others,
    parameters,
    others,
    style,
    (before, bearer, after, { equals, comma, isLoud }) => {
      const word = (name: string) => (isLoud ? name.toUpperCase() : name);
      const pair = ([name, value]: string[]) =>
        word(name) + equals + (/^\w+$/.test(value) ? value : JSON.stringify(value));
      const header = [...before, ["Bearer", bearer] as const, ...after]
        .map(([scheme, given]) => `${word(scheme)} ${Object.entries(given).map(pair).join(comma)}`)
        .join(comma);
      expect(readChallenge(new Headers({ "www-authenticate": header }))).toEqual({
        error: bearer.error,
        scopes: bearer.scope?.match(/[^ ]+/g) ?? [],
        metadataUrl: bearer.resource_metadata,
      });
    },
  );
  fc.assert(property, seeded(300));
});

test("no secret survives in a quotation, as it is, as JSON or as a URL writes it", () => {
  const secrets = fc.array(
    anyText.map((text) => `Q${text}7f3a9Z`),
    { minLength: 1, maxLength: 3 },
  );
  const spellings = [String, JSON.stringify, (secret: string) => encodeURIComponent(secret.toWellFormed())];
  const property = fc.property(secrets, fc.constantFrom(...spellings), anyText, (all, spell, between) => {
    expect(quoteWithout(all, all.map((secret) => spell(secret)).join(between))).not.toContain("7f3a9");
  });
  fc.assert(property, seeded(300));
});
