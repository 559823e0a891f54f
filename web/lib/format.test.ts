import { expect, test } from "vitest";
import { percent, timeSpan } from "./format.ts";

test.each([
  [0.2, "0 s"],
  [59.6, "1 min"],
  [125, "2 min 5 s"],
  [3605, "1 h"],
  [93_784, "1 d 2 h"],
])("%d seconds are %s", (seconds, text) => {
  expect(timeSpan(seconds)).toBe(text);
});

test.each([
  [0, "0%"],
  [0.000001, "0.01%"],
  [0.98765, "98.77%"],
  [0.999999, "99.99%"],
  [1, "100%"],
])("a share of %d is %s", (share, text) => {
  expect(percent(share)).toBe(text);
});
