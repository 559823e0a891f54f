import { expect, test } from "vitest";
import { OpenQuestions } from "./open-questions.ts";

const [earlier, later, bobs] = [{ memberId: "ann" }, { memberId: "ann" }, { memberId: "bob" }];

test("a member's earlier call is passed over only while it waits for an answer", () => {
  const questions = new OpenQuestions();
  questions.open(earlier, 1);
  expect(questions.ableToAsk([earlier])).toHaveLength(1);
  expect(questions.ableToAsk([earlier, later]).map((call) => call === later)).toEqual([true]);
  questions.close(1);
  expect(questions.ableToAsk([earlier, later])).toHaveLength(2);
});

test("another member's call always counts", () => {
  const questions = new OpenQuestions();
  questions.open(bobs, 1);
  expect(questions.ableToAsk([bobs, later])).toHaveLength(2);
});
