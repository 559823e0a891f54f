import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../../tests/support/fuzz.ts";
import { type JsonObject, parseJson } from "../../platform/json.ts";
import { findFault, refusesArguments } from "./arguments.ts";

const faultOf = (schema: unknown, value: unknown, more = {}) =>
  findFault({ type: "object", properties: { a: schema }, ...more }, { a: value });

const $defs = { "i/d": { type: "integer" } };

test.each([
  [{ type: "string" }, 1],
  [{ enum: ["x", "y"] }, "z"],
  [{ const: null }, 0],
  [{ minimum: 1 }, 0],
  [{ required: ["b"] }, {}],
  [{ required: ["constructor"] }, {}],
  [{ additionalProperties: false }, { b: 1 }],
  [{ items: { $ref: "#/$defs/i~1d" } }, [1, "2"]],
  [{ oneOf: [{ type: "string" }, { type: "null" }] }, 1],
  [{ allOf: [{ type: "string" }, { maxLength: 1 }] }, "ab"],
  [{ type: "object", required: ["path"] }, { content: "x".repeat(1_000_000) }],
])("%j refuses what is wrong", async (schema, value) => {
  expect(await faultOf(schema, value, { $defs })).toContain("#/a");
});

test.each([
  [{ type: "integer", exclusiveMinimum: 2 ** 53 }, "9007199254740993"],
  [{ type: "string", nullable: true }, "null"],
  [{ not: { pattern: "^x" } }, '"y"'],
  [{ oneOf: [{ pattern: "^x" }, { pattern: "^y" }] }, '"y"'],
  [{ patternProperties: { "^x": {} }, additionalProperties: false }, '{"x1":1}'],
  [{ prefixItems: [{ type: "string" }], items: { type: "integer" } }, '["x",1]'],
  [{ properties: { toString: { type: "string" } } }, "{}"],
  [{ $id: "other", $ref: "#/$defs/i~1d", $defs: { "i/d": {} } }, '"x"'],
  [{ properties: { "\ud800": {} } }, "{}"],
])("%j accepts %s", async (schema, json) => {
  expect(await faultOf(schema, parseJson(json), { $defs })).toBeUndefined();
});

test("references that double at each step end", async () => {
  const step = (at: number) => ({ allOf: [{ $ref: `#/$defs/${at + 1}` }, { $ref: `#/$defs/${at + 1}` }] });
  const doubling = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [at, step(at)]));
  expect(await faultOf({ items: step(0) }, Array(10_000).fill(0), { $defs: doubling })).toBeUndefined();
});

test("no schema makes the check throw", async () => {
  const keyword = fc.constantFrom("type", "properties", "items", "anyOf", "allOf", "$ref", "enum", "required", "a");
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom<unknown>("string", "#/properties", "#/a", null, true, 1),
      fc.array(tie("schema"), { maxLength: 3 }),
      fc.dictionary(keyword, tie("schema"), { maxKeys: 4 }),
    ),
  }));
  const check = async (given: unknown, a: unknown) =>
    void expect(typeof (await findFault(given, { a } as JsonObject))).toMatch(/string|undefined/);
  await fc.assert(fc.asyncProperty(schema, fc.jsonValue(), check), seeded(500));
});

test.each([
  [{ error: { code: -32602, message: "Bad count" } }, true],
  [{ error: { code: -32602, message: "Tool add not found" } }, false],
  [{ error: { code: -32603, message: "Invalid arguments" } }, false],
  [{ result: { isError: true, content: [{ text: "1 validation error for add" }] } }, true],
  [{ result: { isError: true, content: [{ text: "The note is locked." }] } }, false],
  [{ result: { content: [{ text: "Invalid arguments" }] } }, false],
])("%j refuses the arguments: %s", (reply, expected) => {
  expect(refusesArguments(reply)).toBe(expected);
});
