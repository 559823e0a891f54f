import { expect, test } from "vitest";
import { requestedPause, retryAt } from "./retries.ts";

const HOUR = 3_600_000;

test.each([0, 1])("retries start within seconds, slow down, and end after about a day (chance %i)", (chance) => {
  const times: number[] = [];
  for (let now: number | null = 0; now !== null; now = retryAt({ failures: times.length, queuedAt: 0, now, chance })) {
    times.push(now);
  }
  expect(times[1]).toBeLessThan(5000);
  expect(times.length).toBeLessThan(25);
  expect(times.at(-1)).toBeGreaterThanOrEqual(24 * HOUR);
  expect(times.at(-1)).toBeLessThan(27 * HOUR);
});

test.each([
  [503, "120", 120_000],
  [503, "Thu, 01 Jan 1970 00:01:00 GMT", 60_000],
  [429, "9".repeat(400), HOUR],
  [429, null, 1000],
  [503, "soon", 0],
  [500, null, 0],
])("status %i with Retry-After %s", (status, header, pause) => {
  expect(requestedPause(status, header, 0)).toBe(pause);
});
