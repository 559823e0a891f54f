import { expect, test } from "vitest";
import { retryAfterMs } from "./retry-after.ts";

test.each([
  ["120", 120_000],
  ["1.5", 1500],
  ["-1", 0],
  ["Thu, 01 Jan 1970 00:02:00 GMT", 60_000],
  ["Thu, 01 Jan 1970 00:00:00 GMT", 0],
  ["soon", undefined],
  ["", undefined],
  [null, undefined],
])("Retry-After %j asks for %s ms", (header, wait) => {
  expect(retryAfterMs(header, 60_000)).toBe(wait);
});
