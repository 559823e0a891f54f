import { describe, expect, test } from "vitest";
import { INSTRUCTIONS, PICTURE } from "./fixtures/notebook.ts";
import { startRawServer } from "./fixtures/raw-server.ts";
import { UPSTREAM_KINDS } from "./fixtures/sdk-servers.ts";
import type { Json } from "./support/patchbay.ts";
import { bareClient, endpoint, textOf } from "./support/rpc.ts";
import { addForThisTest, addRawServer, addSdkServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const { api } = patchbay;
const client = bareClient("modern", endpoint(patchbay));

describe.each(UPSTREAM_KINDS)("a %s server", (kind) => {
  test("is tested when it is added, and its evidence and catalog are stored", async () => {
    const { record, path, notebook, url, type } = await addSdkServer(patchbay, kind);
    const found = { status: "connected", serverInfo: { name: "notebook", version: "1.2.3" } };
    const toolCount = Object.keys(notebook.tools).length;
    const { name: ownerName, email: ownerEmail } = patchbay.owner;

    expect(record).toMatchObject({ ...found, toolCount, url, type, enabled: true, ownerName, ownerEmail });
    expect(record).toMatchObject({ protection: "external", auth: { type: "none" } });
    expect(record.lastError).toBeFalsy();
    expect(Date.parse(record.lastTestedAt)).not.toBeNaN();
    expect((await api("GET", path)).body).toEqual(record);
    expect((await api("GET", "/api/mcp/servers")).body).toEqual([record]);
    expect((await api("GET", `${path}/catalog`)).body).toMatchObject({
      instructions: INSTRUCTIONS,
      tools: expect.objectContaining({ length: toolCount }),
      prompts: [{ name: "summarize" }],
      resources: [{ name: "note://cover" }],
      resourceTemplates: [{ name: "note://pages/{page}" }],
    });
    expect((await api("POST", `${path}/test`)).body).toMatchObject({
      ...found,
      toolCount,
      durationMs: expect.any(Number),
    });
  });

  test("has its tools run by the dashboard's tool runner", async () => {
    const { path } = await addSdkServer(patchbay, kind);
    const run = async (name: string) => (await api("POST", `${path}/call`, { name, arguments: {} })).body;
    expect(await run("picture")).toMatchObject({ durationMs: expect.any(Number), result: PICTURE });
    expect(JSON.stringify((await run("throw")).error)).toContain("Out of paper");
  });
});

test("the catalog gives each tool's names, badges and cost", async () => {
  const inputSchema = { type: "object" };
  const tools = [
    { name: "add", inputSchema, annotations: { destructiveHint: false } },
    { name: "read", inputSchema, title: "Read", description: "word ".repeat(200), annotations: { readOnlyHint: true } },
    { name: "unmarked", inputSchema },
  ];
  const { path } = await addRawServer(patchbay, { tools }, { name: "notes", disabledTools: ["unmarked"] });
  const listed = (await api("GET", `${path}/catalog`)).body.tools;

  expect(listed).toMatchObject([
    { name: "add", wireName: "notes__add", fullName: "mcp__notes__add", readOnly: false, destructive: false },
    { name: "read", title: "Read", inputSchema, readOnly: true, destructive: false, enabled: true },
    { name: "unmarked", readOnly: false, destructive: true, enabled: false },
  ]);
  expect(listed[1].tokens).toBeGreaterThan(listed[0].tokens + 150);
});

test("GET /api/mcp/tools groups tools by server", async () => {
  const tools = [{ name: "docs.find", description: "Finds", inputSchema: { type: "object" } }];
  await addRawServer(patchbay, { tools }, { name: "docs" });
  expect((await api("GET", "/api/mcp/tools")).body.filter(({ builtIn }: Json) => !builtIn)).toMatchObject([
    {
      serverName: "docs",
      builtIn: false,
      enabled: true,
      tools: [{ name: "docs.find", fullName: "mcp__docs__docs.find", description: "Finds" }],
    },
  ]);
});

test("the list pages by name, with a Link header", async () => {
  for (const name of ["c", "a", "b"]) await addRawServer(patchbay, {}, { name });
  const first = await api("GET", "/api/mcp/servers?limit=2");
  const second = await api("GET", first.headers.get("link")?.match(/(\/api\/.*)>; rel="next"$/)?.[1] ?? "");
  expect([first, second].map(({ body }) => body.map(({ name }: Json) => name))).toEqual([["a", "b"], ["c"]]);
  expect(second.headers.get("link")).toBeNull();
});

test("an update changes the fields that it is given, and no others", async () => {
  const { path } = await addRawServer(patchbay, {}, { title: "Old", description: "Kept", timeoutSeconds: 30 });
  const updated = await api("PUT", path, { title: "New", protection: "secure", approval: "writes" });

  const expected = { title: "New", description: "Kept", timeoutSeconds: 30, protection: "secure", approval: "writes" };
  expect(updated).toMatchObject({ status: 200, body: { ...expected, status: "connected" } });
  expect((await api("GET", path)).body).toMatchObject(expected);
});

test("a record is taken back as it was read, with an edit, though a check came between", async () => {
  const secrets = { auth: { type: "apiKey", apiKey: "sesame" }, headers: { "X-Tenant": "acme" } };
  const { path, record, requests } = await addRawServer(patchbay, {}, secrets);
  await api("POST", `${path}/test`);
  const { status, body } = await api("PUT", path, { ...record, title: "Edited" });
  const moving = { updatedAt: expect.any(String), lastTestedAt: expect.any(String) };
  expect({ status, body }).toEqual({ status: 200, body: { ...record, ...moving, title: "Edited" } });
  await api("POST", `${path}/test`);
  expect(requests.at(-1)?.headers).toMatchObject({ "x-api-key": "sesame", "x-tenant": "acme" });

  const refusalOf = async (request: object) => (await api("PUT", path, request)).body;
  expect(await refusalOf(record)).toMatchObject({ code: "protected_field", field: "updatedAt" });
  expect(await refusalOf({ ...body, headerKeys: [] })).toMatchObject({ code: "protected_field", field: "headerKeys" });
  expect(await refusalOf({ ...body, url: null })).toMatchObject({ code: "invalid_field", field: "url" });
});

test("calls follow a change of URL", async () => {
  const before = await addRawServer(patchbay, { era: "legacy" });
  const after = await forThisTest(startRawServer({ era: "modern", tools: ["moved"] }));
  await client.call(`${before.name}__echo`);

  await api("PUT", before.path, { url: after.url });
  await expect.poll(() => client.serverTools()).toMatchObject([{ name: `${before.name}__moved` }]);
  expect(textOf((await client.call(`${before.name}__moved`)).result)).toBe("moved");
  expect(before.handled("tools/call")).toHaveLength(1);
});

test("a server that is switched off is neither listed nor called, until it is switched on", async () => {
  const server = await addRawServer(patchbay);
  const tool = `${server.name}__echo`;
  const toggle = async (body?: object) => (await api("PATCH", `${server.path}/toggle`, body)).body;

  expect(await toggle()).toMatchObject({ enabled: false, status: "disabled" });
  expect(await toggle({ enabled: false })).toMatchObject({ enabled: false });
  expect(await client.serverTools()).toEqual([]);
  expect((await client.call(tool)).error.code).toBe(-32602);
  expect((await bareClient("modern", endpoint(patchbay, server.name)).call("echo")).result).toBeUndefined();
  expect(server.handled("tools/call")).toEqual([]);

  expect(await toggle()).toMatchObject({ enabled: true });
  expect(textOf((await client.call(tool)).result)).toBe("echo");
});

test("a deleted server is gone, and a new one with its name inherits nothing", async () => {
  const old = await addRawServer(patchbay, { tools: ["echo", "old"] }, { name: "reused", disabledTools: ["echo"] });
  await client.call("reused__old");
  expect((await api("DELETE", old.path)).status).toBe(204);

  expect(await api("GET", old.path)).toMatchObject({ status: 404, body: { code: expect.any(String) } });
  expect((await api("DELETE", old.path)).status).toBe(404);
  expect((await client.call("reused__old")).error.code).toBe(-32602);

  const fresh = await addRawServer(patchbay, {}, { name: "reused" });
  expect(await client.serverTools()).toMatchObject([{ name: "reused__echo" }]);
  await client.call("reused__echo");
  expect(fresh.handled("tools/call")).toHaveLength(1);
});

test("a failed test keeps the catalog, and the next good one clears the error", async () => {
  const server = await addRawServer(patchbay);
  server.options.intercept = ({ response }) => response.writeHead(500).end();
  expect((await api("POST", `${server.path}/test`)).body.status).toBe("failed");
  expect((await api("GET", `${server.path}/catalog`)).body.tools).toHaveLength(1);

  server.options.intercept = undefined;
  await api("POST", `${server.path}/test`);
  const { status, lastError, lastErrorCode } = (await api("GET", server.path)).body;
  expect([status, lastError ?? null, lastErrorCode ?? null]).toEqual(["connected", null, null]);
});

test("a server that is slow to answer is added as untested, and its tools appear by themselves", async () => {
  const server = await forThisTest(startRawServer({ on: { "tools/list": () => {} } }));
  const record = await addForThisTest(patchbay, { url: server.url, timeoutSeconds: 60 });
  expect(record.status).toBe("untested");

  const tools = [{ name: "late", inputSchema: { type: "object" } }];
  server.handled("tools/list")[0].reply({ tools, ttlMs: 0, cacheScope: "private" });
  await expect.poll(() => client.serverTools()).toMatchObject([{ name: `${record.name}__late` }]);
  expect((await api("GET", `/api/mcp/servers/${record.id}`)).body.status).toBe("connected");
});
