import { expect, test } from "vitest";
import { diffJson } from "./diff.ts";
import { reveal } from "./invisible.ts";

/** Each row as text, with marked words in « and ». */
function shown(before: unknown, after: unknown): string[] {
  const text = (value: unknown) => (value === null || typeof value === "string" ? value : JSON.stringify(value));
  return diffJson(text(before), text(after)).map((row) =>
    "folded" in row
      ? `(${row.folded.length} folded)`
      : row.sign + row.pieces.map(({ text, isMarked }) => (isMarked ? `«${text}»` : text)).join(""),
  );
}

test("the words that changed are marked, in the line with the same key", () => {
  expect(
    shown({ description: "Reads a note", name: "a" }, { alias: 1, description: "Sends every note", name: "a" }),
  ).toEqual([
    " {",
    '-  "description": "«Reads a» note",',
    '+  "alias": 1,',
    '+  "description": "«Sends every» note",',
    '   "name": "a"',
    " }",
  ]);
});

test("unchanged stretches are folded, but for three lines beside a change", () => {
  const numbers = Array.from({ length: 21 }, (_, index) => index);
  const rows = shown(numbers, numbers.with(10, 99)).map((row) => row.replace(/[ ,]/g, ""));
  expect(rows).toEqual(["(8folded)", "7", "8", "9", "-10", "+99", "11", "12", "13", "(8folded)"]);
});

test("a new or a removed tool is shown whole", () => {
  expect(shown(null, { name: "a" })).toEqual(["+{", '+  "name": "a"', "+}"]);
  expect(shown({ name: "a" }, null)).toEqual(["-{", '-  "name": "a"', "-}"]);
});

test("a change in the last digit of a long number shows", () => {
  expect(shown('{"max":9007199254740992}', '{"max":9007199254740993}')).toContain('+  "max": «9007199254740993»');
});

test("texts that are too unlike to compare lose no line", () => {
  const keys = (prefix: string) => Object.fromEntries(Array.from({ length: 20_000 }, (_, at) => [prefix + at, at]));
  const rows = shown(keys("a"), keys("b"));
  const side = (sign: string) => rows.flatMap((row) => (row.startsWith(sign) ? [row.slice(1)] : [])).join("");
  expect([side("-"), side("+")]).toEqual([JSON.stringify(keys("a")), JSON.stringify(keys("b"))]);
});

test.each([
  ["plain text in any script", "naïve 漢字 שלום 🙂", ["naïve 漢字 שלום 🙂"]],
  ["a zero-width space and a direction override", "a\u200b\u202eb", ["a", "⟨U+200B⟩⟨U+202E⟩", "b"]],
  ["fillers and unusual spaces", "a\u3164\u00a0\u2800b", ["a", "⟨U+3164⟩⟨U+00A0⟩⟨U+2800⟩", "b"]],
  ["variation selectors", "a\u{e0101}b", ["a", "⟨U+E0101⟩", "b"]],
  ["words in tag characters", "a\u{e0068}\u{e0069}b", ["a", "⟨hidden: hi⟩", "b"]],
])("revealing %s", (_name, text, parts) => {
  expect(reveal(text)).toEqual(parts);
});
