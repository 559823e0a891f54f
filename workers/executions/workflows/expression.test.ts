import fc from "fast-check";
import { expect, test } from "vitest";
import { mutated, outcomeOf, seeded } from "../../../tests/support/fuzz.ts";
import { holds, parseExpression } from "./expression.ts";
import { LanguageError } from "./values.ts";

const state = {
  verdict: "ok",
  score: 7,
  quoted: "7",
  said: "true",
  notes: ["a", "b"],
  none: [],
  nothing: null,
  order: 1,
  nodes: { lint: { failed: false }, "code-review": { score: 3 } },
};

test.each([
  ["verdict == 'ok' AND NOT nodes.lint.failed", true],
  ['verdict != "ok" or score >= 7', true],
  ["true || false && false", true],
  ["not (score < 8)", false],
  ["1 + 2 * 3 == score", true],
  ["score-order == 6", true],
  ["nodes.code-review.score == 3 and nodes['code-review'].score > 2", true],
  ["verdict in ('ok', 'fine') and verdict NOT IN ['bad'] and verdict in ('ok')", true],
  ["'b' in notes and notes.length == 2 and notes[0] == 'a' and notes.1 == 'b'", true],
  ["quoted == 7 and quoted > 6.5 and said == TRUE", true],
  ["missing or nothing or none or missing.deeper.still", false],
  ["missing == false and missing == null and not missing", true],
  ["missing < 1 or missing >= 1 or verdict > 1 or missing == 0", false],
  ["exists(score) and not exists(missing) and empty(none) and contains(lower('OK then'), verdict)", true],
  ["constructor or __proto__ or notes.map or verdict.constructor or nodes['toString']", false],
])("%s is %s", (text, expected) => {
  expect(holds(parseExpression(text), state)).toBe(expected);
});

test.each([
  ["verdict = 'ok'", "cannot be read"],
  ["{{verdict}} == 'ok'", "without {{ }}"],
  ["verdict 'ok'", "must be one condition"],
  ["not verdict == 'ok'", "needs brackets"],
  ["score === 7", "cannot use ==="],
  ["verdict.constructor('x')", "cannot use verdict.constructor()"],
  ["notes[score]", "only a text or a number"],
  ["contains(notes)", "two values"],
  [" ", "must not be empty"],
  [`${"!".repeat(40)}a`, "nested deeper than 32"],
  ["a".repeat(1001), "at most 1000"],
])("refusal %#", (text, problem) => {
  expect(() => parseExpression(text)).toThrow(problem);
});

test("logic agrees with JavaScript's", () => {
  type Sample = { text: string; value: boolean };
  const compare = fc.tuple(fc.integer(), fc.integer()).map(([a, b]) => ({ text: `${a} < ${b}`, value: a < b }));
  const { sample } = fc.letrec<{ sample: Sample }>((tie) => ({
    sample: fc.oneof(
      { maxDepth: 4 },
      compare,
      tie("sample").map(({ text, value }) => ({ text: `not (${text})`, value: !value })),
      fc.tuple(tie("sample"), tie("sample"), compare).map(([a, b, c]) => ({
        text: `(${a.text}) OR (${b.text}) and ${c.text}`,
        value: a.value || (b.value && c.value),
      })),
    ),
  }));
  const agrees = ({ text, value }: Sample) => holds(parseExpression(text), {}) === value;
  fc.assert(fc.property(sample, agrees), seeded(500));
});

test("any text is refused with a reason, or can be judged on any state", () => {
  const words = "a a.b nodes.x-y ( ) [ ] , . ' 'a' 1 == < in not and - ! ? : exists this null ;".split(" ");
  const texts = fc.array(fc.constantFrom(...words), { maxLength: 7 }).map((parts) => parts.join(" "));
  function survives(text: string, a: unknown) {
    try {
      expect(holds(parseExpression(text), { a })).toBeTypeOf("boolean");
    } catch (error) {
      expect(error).toBeInstanceOf(LanguageError);
    }
  }
  fc.assert(fc.property(texts, fc.jsonValue(), survives), seeded(3000));
});

test("without brackets, operators bind and associate as JavaScript's do", () => {
  type Term = { text: string; value: number; rank: number };
  const operators: [string, number, (a: number, b: number) => number][] = [
    ["+", 1, (a, b) => a + b],
    ["-", 1, (a, b) => a - b],
    ["*", 2, (a, b) => a * b],
    ["/", 2, (a, b) => a / b],
    ["%", 2, (a, b) => a % b],
  ];
  const written = ({ text, rank }: Term, least: number) => (rank < least ? `(${text})` : text);
  const { term } = fc.letrec<{ term: Term }>((tie) => ({
    term: fc.oneof(
      { maxDepth: 4 },
      fc.integer({ min: -9, max: 9 }).map((value) => ({ text: `${value}`, value, rank: 3 })),
      fc
        .constantFrom("score", "quoted", "nodes['code-review'].score")
        .map((text) => ({ text, value: text.startsWith("n") ? 3 : 7, rank: 3 })),
      fc
        .tuple(tie("term"), fc.constantFrom(...operators), tie("term"), fc.constantFrom("", " "))
        .map(([a, [sign, rank, apply], b, gap]) => ({
          text: [written(a, rank), sign, written(b, rank + 1)].join(gap),
          value: apply(a.value, b.value),
          rank,
        })),
    ),
  }));
  const property = fc.property(term, term, (a, b) => {
    const judge = (sign: string) => holds(parseExpression(`${a.text} ${sign} ${b.text}`), state);
    expect(["<", ">=", "=="].map(judge)).toEqual([a.value < b.value, a.value >= b.value, a.value === b.value]);
  });
  fc.assert(property, seeded(300));
});

test("a damaged condition is refused with a reason, or can be judged", () => {
  const valid = fc.constantFrom(
    "verdict in ('ok', \"a\\n\") AND not (score * -1.5e3 < 8)",
    "contains(lower(notes[0]), nodes.code-review.score) || ![1, 2]",
  );
  const property = fc.property(mutated(valid, ["()", "(,)", "[,]", "not ", "?.", "this"]), (text) => {
    const { value, refusal } = outcomeOf(() => parseExpression(text), LanguageError);
    if (refusal) expect(refusal.message).not.toMatch(/Cannot read|is not a function|undefined/);
    else expect(holds(value, state)).toBeTypeOf("boolean");
  });
  fc.assert(property, seeded(1000));
});
