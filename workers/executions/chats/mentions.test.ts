import { expect, test } from "vitest";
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
