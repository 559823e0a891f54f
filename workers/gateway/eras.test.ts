import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import type { Entry } from "../catalog/index.ts";
import { type Ability, Meta, type Reply } from "../upstream/index.ts";
import type { Client } from "./client.ts";
import { questionForLegacyClient, replyForClient, toolForLegacyClient } from "./eras.ts";

const legacy = { era: "legacy" } as Client;
const modern = (...abilities: Ability[]) => ({ era: "modern", abilities }) as Client;
const inputSchema = { type: "object" };

describe("a tool for a legacy client", () => {
  const outputOf = (outputSchema: object) => toolForLegacyClient({ name: "t", inputSchema, outputSchema }).outputSchema;

  test("has boolean properties spelled out, and leaves the shared definition alone", () => {
    const schema = { type: "object", properties: { any: true, none: false }, additionalProperties: false };
    const tool = { name: "t", inputSchema: schema, outputSchema: schema };
    const before = structuredClone(tool);
    const spelledOut = { ...schema, properties: { any: {}, none: { not: {} } } };
    expect(toolForLegacyClient(tool)).toEqual({ name: "t", inputSchema: spelledOut, outputSchema: spelledOut });
    expect(tool).toEqual(before);
  });

  test("has an output that is no object wrapped, with $schema still at the root", () => {
    expect(outputOf({ $schema: "dialect", type: "array" })).toEqual({
      $schema: "dialect",
      type: "object",
      properties: { result: { type: "array" } },
      required: ["result"],
    });
  });

  test.each([
    ["#", undefined, "#/properties/result"],
    ["#/$defs/a", undefined, "#/properties/result/$defs/a"],
    ["#anchor", undefined, "#anchor"],
    ["other.json#/a", undefined, "other.json#/a"],
    ["#/$defs/a", "urn:own", "#/$defs/a"],
  ])("has the reference %s, under the $id %s, wrapped as %s", ($ref, $id, expected) => {
    expect(outputOf({ $id, type: "array", items: { $ref } })).toHaveProperty("properties.result.items.$ref", expected);
  });
});

describe("a result for a legacy client", () => {
  test.each([
    ["a list is wrapped", [1], "complete", { type: "array" }, { result: [1] }],
    ["false is wrapped, even with no schema", false, "complete", undefined, { result: false }],
    ["an object is wrapped if its schema was", { a: 1 }, "complete", { anyOf: [] }, { result: { a: 1 } }],
    ["an object under an object schema is not", { a: 1 }, "complete", { type: "object" }, { a: 1 }],
    ["a modern server's null is a value", null, "complete", { type: "null" }, { result: null }],
    ["a legacy server's null is not", null, undefined, undefined, null],
    ["nothing stays nothing", undefined, "complete", { type: "array" }, undefined],
  ])("%s", (_name, structuredContent, resultType, outputSchema, expected) => {
    const entry = { definition: { outputSchema } } as Entry;
    expect(replyForClient(legacy, "tools/call", { result: { resultType, structuredContent } }, entry)).toEqual({
      result: { structuredContent: expected },
    });
  });

  test.each([
    [{}, undefined],
    [{ trace: 1 }, { trace: 1 }],
  ])("loses the modern era's fields, and keeps the rest of _meta: %j", (own, _meta) => {
    const hints = { resultType: "complete", ttlMs: 5, cacheScope: "public" };
    const result = { ...hints, contents: [], _meta: { ...own, [Meta.serverInfo]: {} } };
    expect(replyForClient(legacy, "resources/read", { result }, undefined)).toEqual({
      result: { contents: [], _meta },
    });
  });
});

test("fields that neither era knows reach both", () => {
  const fields = fc.dictionary(
    fc.string().map((name) => `x-${name}`),
    fc.jsonValue({ maxDepth: 2 }),
  );
  fc.assert(
    fc.property(fields, (result) => {
      expect(replyForClient(legacy, "tools/call", { result }, undefined).result).toEqual(result);
      expect(replyForClient(modern(), "tools/call", { result }, undefined).result).toEqual({
        ...result,
        resultType: "complete",
      });
    }),
    seeded(),
  );
});

test.each([
  [{}, { resultType: "complete", ttlMs: 0, cacheScope: "private" }],
  [
    { ttlMs: 5, cacheScope: "public" },
    { resultType: "complete", ttlMs: 5, cacheScope: "private" },
  ],
  [{ resultType: "input_required" }, { resultType: "input_required" }],
])("the resource result %j reaches a modern client as %j", (result, expected) => {
  expect(replyForClient(modern(), "resources/read", { result }, undefined).result).toEqual(expected);
});

describe("an error", () => {
  test.each([
    [-32002, -32602],
    [-32019, -32019],
    [-32020, -32603],
    [-32021, -32021],
    [-32022, -32603],
    [-32099, -32603],
    [-32100, -32100],
  ])("%i reaches a modern client as %i, and a legacy one as it is", (code, expected) => {
    const error = { code, message: "No.", data: { why: 1 } };
    expect(replyForClient(modern(), "tools/call", { error }, undefined).error).toEqual({ ...error, code: expected });
    expect(replyForClient(legacy, "tools/call", { error }, undefined).error).toEqual(error);
  });

  test("that asks for a visit to a URL becomes a question, if the modern client can open one", () => {
    const params = { mode: "url", url: "https://example.com/consent" };
    const reply: Reply = { error: { code: -32042, message: "Visit.", data: { elicitations: [params] } } };
    expect(replyForClient(modern("elicitation.url"), "tools/call", reply, undefined).result).toEqual({
      resultType: "input_required",
      inputRequests: { "url-0": { method: "elicitation/create", params } },
    });
    expect(replyForClient(modern("elicitation.form"), "tools/call", reply, undefined).error?.code).toBe(-32603);
  });
});

test.each([
  [{ mode: "url" }, expect.any(String)],
  [{ mode: "url", elicitationId: "own" }, "own"],
  [{ mode: "form" }, undefined],
])("only a URL question that lacks an id is given one for a legacy client: %j", (params, elicitationId) => {
  expect(questionForLegacyClient({ method: "elicitation/create", params }).params).toEqual({
    ...params,
    elicitationId,
  });
});

test("a $ref that is data stays as it is when its schema is wrapped", () => {
  const outputSchema = { type: "array", const: [{ $ref: "#/a" }] };
  expect(toolForLegacyClient({ inputSchema: {}, outputSchema }).outputSchema).toMatchObject({
    properties: { result: outputSchema },
  });
});
