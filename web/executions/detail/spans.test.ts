import { expect, test } from "vitest";
import { scaleOf } from "./spans.ts";

test("a wait of days leaves room for the turns around it", () => {
  const later = 3 * 86_400_000;
  const { places, isShortened } = scaleOf([
    { kind: "turn", start: 0, end: 1000 },
    { kind: "wait", start: 1000, end: later },
    { kind: "turn", start: later, end: later + 3000 },
  ]);
  expect([[...places.values()], isShortened]).toEqual([[0, 0.2, 0.4, 1], true]);
});

test("a wait by itself fills the width, and a span of no length has a place", () => {
  expect([...scaleOf([{ kind: "wait", start: 5, end: 9000 }]).places.values()]).toEqual([0, 1]);
  expect([...scaleOf([{ kind: "call", start: 5, end: 5 }]).places.values()]).toEqual([0]);
});
