import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { mutated, outcomeOf, seeded } from "../../tests/support/fuzz.ts";
import { asObject, holdsMoreValues, isObject, JsonError, parseJson } from "./json.ts";
import { limits } from "./limits.ts";

const rewritten = (text: string) => JSON.stringify(parseJson(text));
const nested = (depth: number, inner = "") => "[".repeat(depth) + inner + "]".repeat(depth);
const withCode = (code: string) => expect.objectContaining({ code });

describe("numbers", () => {
  test.each(["-9007199254740993", "0.1234567890123456789", "1234567.890123456789", "1e400", "-1.5E+400", "1e-400"])(
    "%s keeps its digits wherever it stands",
    (number) => {
      expect(rewritten(`{"n":\n ${number}}`)).toBe(`{"n":${number}}`);
      expect(rewritten(`[${number}]`)).toBe(`[${number}]`);
      expect(rewritten(`[0,\t${number}]`)).toBe(`[0,${number}]`);
    },
  );

  test("an integer of any length keeps its digits", () => {
    const integer = fc.integer({ min: 1, max: 40 }).chain((n) => fc.bigInt(-(10n ** BigInt(n)), 10n ** BigInt(n)));
    fc.assert(
      fc.property(integer, (n) => {
        expect(rewritten(`{"n":${n}}`)).toBe(`{"n":${n}}`);
      }),
      seeded(300),
    );
  });

  test("what JavaScript wrote is read as JSON.parse reads it", () => {
    fc.assert(
      fc.property(fc.json(), (text) => {
        expect(parseJson(text)).toEqual(JSON.parse(text));
      }),
      seeded(),
    );
  });

  test("the neighbours of a long number stay plain values", () => {
    const parsed = parseJson('{"long":9007199254740993,"safe":9007199254740991,"text":":9007199254740993"}');
    expect(parsed).toMatchObject({ safe: Number.MAX_SAFE_INTEGER, text: ":9007199254740993" });
  });

  test("an exact number is not taken for an object", () => {
    const { n } = asObject(parseJson('{"n":9007199254740993}'));
    expect(isObject(n)).toBe(false);
    expect(asObject(n)).toEqual({});
  });
});

describe("nesting", () => {
  test.each([
    ["arrays at the limit", nested(limits.nesting)],
    ["many shallow siblings", JSON.stringify(Array(1000).fill([{}]))],
    ["brackets in a string", JSON.stringify(["[{".repeat(1000)])],
    ["brackets after an escaped quote", JSON.stringify([`"${"[".repeat(1000)}`])],
  ])("admits %s", (_name, text) => {
    expect(rewritten(text)).toBe(text);
  });

  test.each([
    ["arrays past the limit", nested(limits.nesting + 1)],
    ["an object as the last level", nested(limits.nesting, "{}")],
    ["brackets that never close", "[".repeat(limits.nesting + 1)],
    ["depth after a string that ends in a backslash", `["\\\\",${nested(limits.nesting)}]`],
    ["depth after closing brackets in a string", `["]]]]",${nested(limits.nesting)}]`],
  ])("refuses %s", (_name, text) => {
    expect(() => parseJson(text)).toThrow(withCode("too_deep"));
  });
});

test.each(["", '{"key":hunter2}', "[9007199254740993,]", '"never closed'.padEnd(300)])(
  "malformed text is refused without being quoted (%#)",
  (text) => {
    expect(() => parseJson(text)).toThrow(withCode("malformed_json"));
    expect(() => parseJson(text)).toThrow(/^malformed JSON$/);
  },
);

test("damaged JSON is refused exactly when JSON.parse refuses it, and else means the same", () => {
  const texts = mutated(fc.json(), ["9007199254740993", "1e400", "[0.1234567890123456789]", '"\\""']);
  const property = fc.property(texts, (text) => {
    const expected = outcomeOf(() => JSON.stringify(JSON.parse(text)), SyntaxError);
    expect(outcomeOf(() => JSON.stringify(JSON.parse(rewritten(text))), JsonError).value).toBe(expected.value);
  });
  fc.assert(property, seeded(500));
});

test("depth is measured exactly, whatever the strings on the way hold", () => {
  const noise = fc.string({ unit: fc.constantFrom(...'[]{}"\\') }).map((text) => JSON.stringify(text));
  const depths = fc.integer({ min: limits.nesting - 1, max: limits.nesting + 2 });
  const property = fc.property(noise, noise, depths, (key, text, depth) => {
    const { refusal } = outcomeOf(() => parseJson(`{${key}:[${text},${nested(depth - 2, text)}]}`), JsonError);
    expect(refusal?.code).toBe(depth > limits.nesting ? "too_deep" : undefined);
  });
  fc.assert(property, seeded());
});

test("values are counted as a parser finds them", () => {
  const count = (value: unknown): number =>
    typeof value === "object" && value !== null ? Object.values(value).reduce((sum, each) => sum + count(each), 1) : 1;
  fc.assert(
    fc.property(fc.json(), (text) => {
      const values = count(JSON.parse(text));
      expect([holdsMoreValues(text, values - 1), holdsMoreValues(text, values)]).toEqual([true, false]);
    }),
    seeded(),
  );
});
