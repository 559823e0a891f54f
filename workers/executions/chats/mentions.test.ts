import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../../tests/support/fuzz.ts";
import { mentionIn } from "./mentions.ts";

test.each([
  ["@qa run the tests", "qa"],
  ["What do you think, @qa-lead?", "qa-lead"],
  ["Ask them (@QA).", "qa"],
  ["one\n@qa.", "qa"],
  ["@nobody and @qa and @qa-lead", "qa"],
  ["@qa-leader", undefined],
  ["@qaé", undefined],
  ["write to me@qa or @qa.example.com", undefined],
  ["install @qa/tools", undefined],
  ["use `x @qa` or\n```\n@qa\n```", undefined],
])("%j addresses %s", (text, name) => {
  expect(mentionIn(text, (each) => each === "qa" || each === "qa-lead")).toBe(name);
});

test("the first agent that is mentioned outside code is found, whatever stands before it", () => {
  const decoys = [
    "me@qa",
    "@qa.example.com",
    "@qa/tools",
    "@nobody",
    "`x @qa`",
    "```\n@qa `\n```",
    "@",
    "é",
    "(",
    "@qa@qa",
  ];
  const words = fc.array(fc.constantFrom(...decoys, "@qa,", "(@QA-lead)"));
  const property = fc.property(words, fc.constantFrom(" ", "\n"), (written, gap) => {
    const expected = written
      .find((word) => !decoys.includes(word))
      ?.toLowerCase()
      .replace(/[@(),]/g, "");
    expect(mentionIn(written.join(gap), (name) => name === "qa" || name === "qa-lead")).toBe(expected);
  });
  fc.assert(property, seeded(300));
});
