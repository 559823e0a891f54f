import { expect, test } from "vitest";
import { limits } from "../../platform/limits.ts";
import { CONVERSATION, historyOf } from "./conversation.ts";

test("a session's history has all of a turn's longest results, in messages that each fit a row", () => {
  const text = "語".repeat(limits.inlineResultLength);
  const results = Array.from({ length: limits.callsPerTurn }, (_, n) => ({
    id: `${n}`,
    name: "a",
    text,
    isError: false,
  }));
  const { messages } = historyOf({ ...CONVERSATION.start(), messages: [{ role: "tool", results }] });
  expect(messages.flatMap((message) => (message.role === "tool" ? message.results : []))).toEqual(results);
  expect(Math.max(...messages.map((message) => Buffer.byteLength(JSON.stringify(message))))).toBeLessThan(2_000_000);
});
