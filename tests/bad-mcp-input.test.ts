import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { limits } from "../workers/platform/limits.ts";
import { text } from "./fixtures/notebook.ts";
import { startRawServer } from "./fixtures/raw-server.ts";
import { mutated, seeded } from "./support/fuzz.ts";
import { bareClient, ERAS, endpoint, frame, MODERN_VERSION, post } from "./support/rpc.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const server = await forThisFile(startRawServer());
await patchbay.addServer({ name: "raw", url: server.url });
const mcp = endpoint(patchbay);

const rpcError = (code: number) => ({ jsonrpc: "2.0", error: { code, message: expect.any(String) } });
const nested = (depth: number) => JSON.parse(`${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`);

test.each([
  [-32700, "{"],
  [-32700, ""],
  [-32600, "null"],
  [-32600, "7"],
  [-32600, "[]"],
  [-32600, "{}"],
  [-32600, '{"id":1,"method":"ping"}'],
  [-32600, '{"jsonrpc":"1.0","id":1,"method":"ping"}'],
  [-32600, '{"jsonrpc":"2.0","id":1,"method":7}'],
  [-32600, '{"jsonrpc":"2.0","id":null,"method":"ping"}'],
  [-32600, '{"jsonrpc":"2.0","id":{},"method":"ping"}'],
])("answers %i to %j", async (code, body) => {
  expect(await post(mcp, body)).toMatchObject({ status: 400, body: rpcError(code) });
});

describe.each(ERAS)("a %s request", (era) => {
  const client = bareClient(era, mcp);

  test.each(["tools/dance", "constructor", "tasks/get"])("for the method %s is unknown", async (method) => {
    // To a legacy client, 404 would mean that its session has ended.
    const status = era === "modern" ? 404 : 200;
    expect(await client.request(method)).toMatchObject({ status, body: { id: 1, ...rpcError(-32601) } });
  });

  test.each([
    ["tools/call", { name: "raw__echo", arguments: "text" }],
    ["tools/call", { name: "raw__echo", arguments: [] }],
    ["tools/call", { name: "echo" }],
    ["tools/call", { name: "nobody__echo" }],
    ["tools/list", { cursor: "made-up" }],
    ["prompts/get", { name: "raw__nothing" }],
    ["completion/complete", {}],
  ])("for %s with %j has invalid parameters", async (method, params) => {
    const callsBefore = server.requests.length;
    expect((await client.request(method, params)).body).toMatchObject({ id: 1, ...rpcError(-32602) });
    expect(server.requests).toHaveLength(callsBefore);
  });

  test.each(["patchbay://nobody/note://cover", "note://cover"])("for the resource %s is not found", async (uri) => {
    const { body } = await client.request("resources/read", { uri });
    expect(body).toMatchObject(rpcError(era === "modern" ? -32602 : -32002));
  });

  test("may be large and deep, up to the limits", async () => {
    const args = { large: "x".repeat(limits.requestBytes - 10_000), deep: nested(limits.nesting - 10) };
    expect((await client.call("raw__echo", args)).result).toMatchObject(text("echo"));
  });

  test("past the limits is refused before the server sees it", async () => {
    const callsBefore = server.handled("tools/call").length;
    const call = (args: object) => client.request("tools/call", { name: "raw__echo", arguments: args });

    expect(await call({ large: "x".repeat(limits.requestBytes) })).toMatchObject({ status: 413 });
    expect((await call(nested(limits.nesting + 1))).body.error.message).toContain(String(limits.nesting));
    expect(server.handled("tools/call")).toHaveLength(callsBefore);
  });
});

test("a body that states no length is held to the limit too", async () => {
  const body = ReadableStream.from([Buffer.alloc(limits.requestBytes + 1, " ")]);
  const headers = { authorization: `Bearer ${mcp.key}`, "content-type": "application/json" };
  expect((await fetch(mcp.url, { method: "POST", headers, body, duplex: "half" })).status).toBe(413);
});

describe("a modern request", () => {
  const { message, headers } = frame("modern", "tools/call", { name: "raw__echo" });
  const withMeta = (_meta: object) => ({ ...message, params: { ...message.params, _meta } });
  const VERSION = "io.modelcontextprotocol/protocolVersion";

  test.each([
    ["mcp-method", "tools/list"],
    ["mcp-name", "raw__other"],
    ["mcp-protocol-version", "2025-11-25"],
  ])("is refused if %s is missing, or unlike the body", async (name, value) => {
    const without = Object.fromEntries(Object.entries(headers).filter(([key]) => key !== name));
    for (const spoiled of [without, { ...without, [name]: value }]) {
      expect(await post(mcp, message, { headers: spoiled })).toMatchObject({ status: 400, body: rpcError(-32020) });
    }
  });

  test("may give its name in Base64", async () => {
    const encoded = { ...headers, "mcp-name": `=?base64?${btoa("raw__echo")}?=` };
    expect((await post(mcp, message, { headers: encoded })).body.result).toMatchObject(text("echo"));
  });

  test("must state its capabilities", async () => {
    const reply = await post(mcp, withMeta({ [VERSION]: MODERN_VERSION }), { headers });
    expect(reply).toMatchObject({ status: 400, body: rpcError(-32602) });
  });

  test("of an unknown version is told the known ones", async () => {
    const future = withMeta({ ...message.params._meta, [VERSION]: "2099-01-01" });
    const reply = await post(mcp, future, { headers: { ...headers, "mcp-protocol-version": "2099-01-01" } });
    const data = { requested: "2099-01-01", supported: expect.arrayContaining([MODERN_VERSION]) };
    expect(reply).toMatchObject({ status: 400, body: { error: { code: -32022, data } } });
  });
});

describe("a legacy client", () => {
  const ping = (id: number) => ({ jsonrpc: "2.0", id, method: "ping" });
  const initialized = { jsonrpc: "2.0", method: "notifications/initialized" };

  test.each([
    ["2025-03-26", "2025-03-26"],
    ["2025-06-18", "2025-06-18"],
    ["2025-11-25", "2025-11-25"],
    ["1999-01-01", "2025-11-25"],
  ])("that offers %s is answered with %s", async (protocolVersion, agreed) => {
    const params = { protocolVersion, capabilities: {}, clientInfo: { name: "bare", version: "1" } };
    const { body } = await post(mcp, frame("legacy", "initialize", params).message);
    expect(body.result.protocolVersion).toBe(agreed);
  });

  test("gets 202 and no body for a notification", async () => {
    expect(await post(mcp, initialized)).toMatchObject({ status: 202, text: "" });
  });

  test("is refused an unknown version header", async () => {
    expect((await post(mcp, ping(1), { headers: { "mcp-protocol-version": "1999-01-01" } })).status).toBe(400);
  });

  test("may send a batch, up to the limit", async () => {
    const call = frame("legacy", "tools/call", { name: "raw__echo" }, 2).message;
    const { messages } = await post(mcp, [ping(1), initialized, call]);
    expect(messages.flat().sort((a, b) => a.id - b.id)).toMatchObject([
      { id: 1, result: {} },
      { id: 2, result: text("echo") },
    ]);

    const tooMany = Array.from({ length: limits.batchMessages + 1 }, (_, id) => ping(id));
    expect((await post(mcp, tooMany)).body).toMatchObject(rpcError(-32600));
  });
});

test("no damage to a request is Patchbay's own fault, and a tool runs only for a call that is answered", async () => {
  const methods = ["tools/call", "tools/list", "initialize", "resources/read", "prompts/get", "completion/complete"];
  const odd = fc.dictionary(
    fc.constantFrom("name", "arguments", "uri", "ref", "cursor", "requestState", "inputResponses"),
    fc.jsonValue({ maxDepth: 2 }),
    { maxKeys: 2 },
  );
  const requests = fc
    .tuple(fc.constantFrom(...ERAS), fc.constantFrom(...methods), odd)
    .chain(([era, method, params]) => {
      const { message, headers } = frame(era, method, { name: "raw__echo", arguments: {} });
      const text = fc.constant(JSON.stringify({ ...message, params: { ...message.params, ...params } }));
      return fc.tuple(fc.oneof(text, mutated(text)), fc.constant(headers));
    });
  const property = fc.asyncProperty(requests, async ([text, headers]) => {
    const before = server.handled("tools/call").length;
    const { status, body } = await post(mcp, text, { headers });
    expect(status).toBeLessThan(500);
    if (status !== 202) expect(body.jsonrpc).toBe("2.0");
    expect(body?.error?.code).not.toBe(-32603);
    expect(server.handled("tools/call").length - before).toBe(Number(body?.result?.content?.[0].text === "echo"));
  });
  await fc.assert(property, seeded(150));
});
