import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { anyText, mutated, seeded } from "../../tests/support/fuzz.ts";
import { decodeHeaderValue, encodeHeaderValue, mirroredArguments, mirroredValues } from "./mirrored-headers.ts";
import { traceHeaders, withTraceContext } from "./trace-context.ts";

describe("a header's value", () => {
  test.each([
    ["us-west 1", "us-west 1"],
    ["", ""],
    [" padded ", "=?base64?IHBhZGRlZCA=?="],
    ["a\nb", "=?base64?YQpi?="],
    ["é", "=?base64?w6k=?="],
    ["=?base64?YQ==?=", `=?base64?${btoa("=?base64?YQ==?=")}?=`],
  ])("%j is sent as %j", (value, encoded) => {
    expect(encodeHeaderValue(value)).toBe(encoded);
  });

  test("survives a real header, whatever it holds", () => {
    const text = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: "binary-ascii" }), fc.string());
    fc.assert(
      fc.property(
        fc.oneof(
          text,
          text.map((inner) => `=?base64?${inner}?=`),
        ),
        (value) => {
          const sent = new Headers({ "mcp-name": encodeHeaderValue(value) }).get("mcp-name");
          expect(sent).toMatch(/^[ -~]*$/);
          expect(decodeHeaderValue(String(sent))).toBe(value);
        },
      ),
      seeded(300),
    );
  });
});

describe("marks in a schema", () => {
  const marked = (name: unknown, type: unknown = "string") => ({ type, "x-mcp-header": name });

  test("are found at any depth of properties", () => {
    const properties = { a: marked("Region"), free: true, b: { properties: { c: marked("Dry", "boolean") } } };
    expect(mirroredArguments({ properties })).toEqual([
      { header: "mcp-param-region", path: ["a"] },
      { header: "mcp-param-dry", path: ["b", "c"] },
    ]);
  });

  test.each([
    ["an empty name", { a: marked("") }],
    ["a name that is no token", { a: marked("a:b") }],
    ["a name that ends in a line break", { a: marked("a\n") }],
    ["a name that is no text", { a: marked(7) }],
    ["a fractional type", { a: marked("A", "number") }],
    ["an object type", { a: marked("A", "object") }],
    ["one name twice, in any case", { a: marked("Same"), b: { properties: { c: marked("SAME") } } }],
  ])("are invalid with %s", (_name, properties) => {
    expect(mirroredArguments({ properties })).toBeUndefined();
  });
});

test.each([
  ["tools/call", "the name"],
  ["prompts/get", "the name"],
  ["resources/read", "the URI"],
  ["completion/complete", undefined],
])("the Mcp-Name of %s is %s", (method, name) => {
  const values = mirroredValues({ method, params: { name: "the name", uri: "the URI" } });
  expect(Object.fromEntries(values)).toEqual({ "mcp-method": method, "mcp-name": name });
});

test.each([
  [{ b: "" }, ""],
  [{ b: 0 }, "0"],
  [{ b: false }, "false"],
  [{ b: JSON.rawJSON("9007199254740993") }, "9007199254740993"],
  [{ b: null }, undefined],
  [{ b: ["x"] }, undefined],
  [null, undefined],
])("the argument %j is mirrored as %j", (a, expected) => {
  const call = { method: "tools/call", params: { name: "t", arguments: { a } } };
  expect(mirroredValues(call, [{ header: "mcp-param-b", path: ["a", "b"] }]).get("mcp-param-b")).toBe(expected);
});

test("whatever trace context a caller gives, what goes on is a part of it that a header can carry", () => {
  const valid = fc.constant(`00-${"a1".repeat(16)}-${"b2".repeat(8)}-01`);
  const parents = fc.oneof(valid, mutated(valid, ["ff", "00", "-"]), fc.jsonValue());
  const property = fc.property(parents, anyText, (traceparent, tracestate) => {
    const headers = traceHeaders(withTraceContext({ _meta: { traceparent, tracestate } }, new Headers())) ?? {};
    expect({ traceparent, tracestate }).toMatchObject(headers);
    expect(Object.values(headers).join("")).toMatch(/^[\t -~]*$/);
    if (/^00-(?:a1){16}-(?:b2){8}-01$/.test(JSON.stringify(traceparent).slice(1, -1)))
      expect(headers.traceparent).toBe(traceparent);
    if (headers.traceparent?.startsWith("00"))
      expect(traceparent.split("-").map(({ length }) => length)).toEqual([2, 32, 16, 2]);
  });
  fc.assert(property, seeded(300));
});
