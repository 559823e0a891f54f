import { describe, expect, test } from "vitest";
import { listenAndRecord } from "./fixtures/http.ts";
import { text } from "./fixtures/notebook.ts";
import type { Exchange } from "./fixtures/raw-server.ts";
import type { Json } from "./support/patchbay.ts";
import { bareClient, ERAS, endpoint, frame, post, textOf, withoutBuiltIns, withTools } from "./support/rpc.ts";
import { addRawServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();

/** 2^53 + 1, which a double cannot hold. */
const BIG = "9007199254740993";

/** A result without the parts that the modern era adds to every one. */
function withoutEnvelope({ resultType: _, _meta = {}, ...result }: Json) {
  const own = Object.entries(_meta).filter(([key]) => !key.startsWith("io.modelcontextprotocol/"));
  return own.length > 0 ? { ...result, _meta: Object.fromEntries(own) } : result;
}

const PAIRINGS = ERAS.flatMap((clientEra) => ERAS.map((era) => ({ clientEra, era })));

describe.each(PAIRINGS)("a $clientEra client and a $era server", ({ clientEra, era }) => {
  const client = bareClient(clientEra, withTools(endpoint(patchbay), "all"));

  test("25 tools in pages of 10 are listed in one page, and all are callable", async () => {
    const tools = Array.from({ length: 25 }, (_, index) => `tool_${index + 10}`);
    const server = await addRawServer(patchbay, { era, tools, pageSize: 10 });
    const { result } = (await client.request("tools/list")).body;

    expect(server.record.toolCount).toBe(25);
    expect(result).not.toHaveProperty("nextCursor");
    const responses = await Promise.all(withoutBuiltIns(result.tools).map(({ name }: Json) => client.call(name)));
    expect(responses.map(({ result }) => textOf(result))).toEqual(tools);
  });

  test("a schema with references arrives unchanged, and none is fetched", async () => {
    const host = await forThisTest(listenAndRecord((_request, response) => response.end("{}")));
    const inputSchema = {
      $schema: "http://json-schema.org/draft-07/schema#",
      type: "object",
      properties: { tree: { $ref: "#/$defs/node" }, id: { $ref: "#/definitions/id" }, far: { $ref: host.url } },
      definitions: { id: { type: ["string", "null"] } },
      $defs: { node: { type: "object", properties: { children: { type: "array", items: { $ref: "#/$defs/node" } } } } },
    };
    const server = await addRawServer(patchbay, { era, tools: [{ name: "walk", inputSchema }] });

    expect(await client.serverTools()).toEqual([{ name: `${server.name}__walk`, inputSchema }]);
    expect(textOf((await client.call(`${server.name}__walk`, { far: 1 })).result)).toBe("walk");
    expect(host.requests).toEqual([]);
  });

  test("every field of a tool, a call and a result arrives, and absent ones stay absent", async () => {
    const rich = {
      title: "Rich",
      inputSchema: { type: "object" },
      outputSchema: { type: "object", properties: { n: { type: "number" } } },
      annotations: { readOnlyHint: true, inventedHint: 1 },
      _meta: { "com.example/ui": { height: 3 } },
      invented: [null],
    };
    const result = {
      content: [{ type: "text", text: "", invented: 1 }, { type: "hologram" }],
      structuredContent: { n: 1.5 },
      _meta: { "com.example/cost": 2 },
      invented: { deep: [] },
    };
    const answer = ({ params, reply }: Exchange) => reply(params.name === "rich" ? result : { content: [] });
    const tools = ["plain", { name: "rich", ...rich }];
    const server = await addRawServer(patchbay, { era, tools, on: { "tools/call": answer } });

    expect(await client.serverTools()).toEqual([
      { name: `${server.name}__plain`, inputSchema: { type: "object" } },
      { name: `${server.name}__rich`, ...rich },
    ]);

    const sent = { arguments: { a: [null, { b: "" }] }, _meta: { "com.example/trace": "t" }, invented: true };
    const { body } = await client.request("tools/call", { name: `${server.name}__rich`, ...sent });
    expect(server.handled("tools/call")[0].params).toMatchObject({ name: "rich", ...sent });
    expect(withoutEnvelope(body.result)).toEqual(result);
    expect(body.result.resultType).toBe(clientEra === "modern" ? "complete" : undefined);

    const plain = await client.request("tools/call", { name: `${server.name}__plain` });
    expect(server.handled("tools/call")[1].params).not.toHaveProperty("arguments");
    expect(withoutEnvelope(plain.body.result)).toEqual({ content: [] });
  });

  test.each(["JSON", "an event"])("integers past 2^53 keep their digits both ways, in %s", async (form) => {
    function answer({ reply, response }: Exchange) {
      if (form !== "JSON") response.writeHead(200, { "content-type": "text/event-stream" });
      reply(`{"resultType":"complete","content":[],"structuredContent":{"out":[${BIG},-${BIG}0]}}`);
    }
    const server = await addRawServer(patchbay, { era, on: { "tools/call": answer } });
    const params = { name: `${server.name}__echo`, arguments: { in: "BIG" } };
    const { message, headers } = frame(clientEra, "tools/call", params, "BIG");
    const reply = await post(endpoint(patchbay), JSON.stringify(message).replaceAll('"BIG"', BIG), { headers });

    expect(server.handled("tools/call")[0].raw).toContain(`"in":${BIG}`);
    expect(reply.text).toContain(`"out":[${BIG},-${BIG}0]`);
    expect(reply.text).toContain(`"id":${BIG}`);
  });
});

test("integers past 2^53 keep their digits in a schema, and in the dashboard's tool runner", async () => {
  const tools = `[{"name":"echo","inputSchema":{"type":"object","properties":{"n":{"maximum":${BIG}}}}}]`;
  const server = await addRawServer(patchbay, {
    era: "legacy",
    on: {
      "tools/list": ({ reply }) => reply(`{"tools":${tools}}`),
      "tools/call": ({ reply }) => reply(`{"content":[],"structuredContent":{"out":${BIG}}}`),
    },
  });
  expect((await bareClient("modern", endpoint(patchbay)).request("tools/list")).text).toContain(`"maximum":${BIG}`);

  const run = await patchbay.api("POST", `${server.path}/call`, `{"name":"echo","arguments":{"in":${BIG}}}`);
  expect(server.handled("tools/call")[0].raw).toContain(`"in":${BIG}`);
  expect(run.text).toContain(`"out":${BIG}`);
});

test("a tool that model APIs would refuse is withheld with a reason, and its neighbours are not", async () => {
  const withProperty = (name: string, n: object) => ({ name, inputSchema: { type: "object", properties: { n } } });
  const good = [
    withProperty("dated", { type: "number", minimum: 0, exclusiveMinimum: true, nullable: true, id: "n" }),
    withProperty("example", { type: "object", default: { type: "int" }, properties: { type: { enum: ["int"] } } }),
  ];
  const tools = [withProperty("broken", { type: "int" }), ...good, { name: "schemaless" }];
  const server = await addRawServer(patchbay, { era: "legacy", tools });

  expect(await bareClient("modern", endpoint(patchbay, server.name)).tools()).toEqual([
    ...good,
    { name: "schemaless", inputSchema: expect.objectContaining({ type: "object" }) },
  ]);
  const { body: catalog } = await patchbay.api("GET", `${server.path}/catalog`);
  const withheld = catalog.tools.filter(({ problem }: Json) => problem);
  expect(withheld).toMatchObject([{ name: "broken", problem: expect.stringContaining("int") }]);
});

test("entries that are no tools, or repeat a name, do not spoil the list", async () => {
  const tool = { name: "echo", inputSchema: { type: "object" } };
  const on = { "tools/list": ({ reply }: Exchange) => reply({ tools: [null, 7, {}, { name: 7 }, tool, tool] }) };
  const server = await addRawServer(patchbay, { era: "legacy", on });
  const client = bareClient("legacy", endpoint(patchbay, server.name));

  expect(await client.tools()).toEqual([tool]);
  expect((await client.call("echo")).result).toEqual(text("echo"));
});

test("an empty cursor from a modern server is not the end of its list", async () => {
  function list({ params, reply }: Exchange) {
    const first = params.cursor === undefined;
    const tools = [{ name: first ? "one" : "two", inputSchema: { type: "object" } }];
    reply({ tools, ttlMs: 0, cacheScope: "private", ...(first && { nextCursor: "" }) });
  }
  expect((await addRawServer(patchbay, { on: { "tools/list": list } })).record.toolCount).toBe(2);
});
