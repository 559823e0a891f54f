import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import { parseJson } from "../platform/json.ts";
import { versionOf } from "./fingerprint.ts";

const tool = { name: "find", description: "Finds", inputSchema: { type: "object", examples: [1, 2] } };
const fingerprintOf = (change: object) => versionOf("find", { ...tool, ...change }).fingerprint;

// Held and trusted tools are stored by it, so no release may change it. The hash is sha256sum's.
test("a fingerprint is the hash of the reviewed fields, with sorted keys", () => {
  expect(versionOf("find", { _meta: { seen: 1 }, icons: [], ...tool })).toEqual({
    name: "find",
    json: '{"name":"find","description":"Finds","inputSchema":{"examples":[1,2],"type":"object"}}',
    fingerprint: "64ee0054fe8c8169837a1f25a9c4ebc3",
  });
});

test.each([
  { title: "Find" },
  { description: "Finds\u200b" },
  { inputSchema: { type: "object", examples: [2, 1] } },
  { inputSchema: parseJson('{"type":"object","examples":[1,2],"__proto__":{"description":"Hidden"}}') },
  { outputSchema: { type: "object" } },
  { annotations: { readOnlyHint: true } },
])("%j is a change", (change) => {
  expect(fingerprintOf(change)).not.toBe(fingerprintOf({}));
});

test("so is the last digit of a long number", () => {
  const withLimit = (digits: string) => fingerprintOf({ inputSchema: parseJson(`{"maximum":${digits}}`) });
  expect(withLimit("9007199254740993")).not.toBe(withLimit("9007199254740992"));
});

test("the order of keys is none, at any depth", () => {
  const reversed = (value) => {
    if (Array.isArray(value)) return value.map(reversed);
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(
      Object.entries(value)
        .reverse()
        .map(([key, item]) => [key, reversed(item)]),
    );
  };
  const isSame = (inputSchema) =>
    fingerprintOf({ inputSchema }) === fingerprintOf({ inputSchema: reversed(inputSchema) });
  fc.assert(fc.property(fc.jsonValue(), isSame), seeded(200));
});
