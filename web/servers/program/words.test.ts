import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../../tests/support/fuzz.ts";
import { splitWords } from "../../../workers/platform/words.ts";
import { joinWords } from "./words.ts";

test.each([
  ["npx -y  pkg\n--flag", ["npx", "-y", "pkg", "--flag"]],
  [`--dir="My Files" '' it's`, ["--dir=My Files", "", "it's"]],
  [String.raw`C:\tools $HOME`, [String.raw`C:\tools`, "$HOME"]],
  [" ", []],
])("%j is the words %j", (line, words) => {
  expect(splitWords(line)).toEqual(words);
});

test("any arguments survive being shown and saved again", () => {
  const word = fc.string({ unit: fc.constantFrom("a", " ", "\n", '"', "'", "\\") });
  fc.assert(
    fc.property(fc.array(word), (words) => void expect(splitWords(joinWords(words))).toEqual(words)),
    seeded(),
  );
});
