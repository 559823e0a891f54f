import fc from "fast-check";
import { expect, test } from "vitest";
import { anyText, seeded } from "../../tests/support/fuzz.ts";
import { fieldsOf, indentJson } from "./argument-fields.ts";

test.each([
  ["nothing", "{}", []],
  [
    "every digit of a number",
    '{"id":9007199254740993,"price":1.10}',
    [
      ["id", false, "9007199254740993"],
      ["price", false, "1.10"],
    ],
  ],
  [
    "the order of keys, and repeats",
    '{"b":1,"2":2,"b":3}',
    [
      ["b", false, "1"],
      ["2", false, "2"],
      ["b", false, "3"],
    ],
  ],
  ["text apart from a number", '{"a":"1"}', [["a", true, "1"]]],
  ["punctuation inside text", '{"a,\\"":"}, [\\\\\\n"}', [['a,"', true, "}, [\\\n"]]],
  ["nested values", '{ "a": {"b":[1,{}],"c":[]} }', [["a", false, '{\n  "b": [\n    1,\n    {}\n  ],\n  "c": []\n}']]],
])("the fields keep %s", (_name, text, fields) => {
  expect(fieldsOf(text).map(({ name, isText, value }) => [name, isText, value])).toEqual(fields);
});

test("indenting agrees with JSON.stringify where that loses nothing", () => {
  const value = { a: [1, -2.5e-7, null, true, { "b: ": "c\u2028\\" }], d: {}, e: [[]] };
  expect(indentJson(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
});

test("deep nesting grows only in proportion", () => {
  const text = `{"a":${"[".repeat(50_000)}1${"]".repeat(50_000)}}`;
  const indented = indentJson(text);
  expect(indented.length).toBeLessThan(text.length * 30);
  expect(indented.replace(/\s/g, "")).toBe(text);
});

test("any arguments are shown as JSON.stringify shows them, however they were spaced", () => {
  const property = fc.property(
    fc.dictionary(anyText, fc.oneof(anyText, fc.jsonValue({ maxDepth: 4 }))),
    fc.nat(3),
    (given, indent) => {
      const expected = Object.entries(given).map(([name, value]) => {
        const isText = typeof value === "string";
        return { name, isText, value: isText ? value : JSON.stringify(value, null, 2) };
      });
      expect(fieldsOf(JSON.stringify(given, null, indent))).toEqual(expected);
    },
  );
  fc.assert(property, seeded(200));
});
