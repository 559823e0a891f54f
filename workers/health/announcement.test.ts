import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import { whatToTell } from "./announcement.ts";

const MINUTE = 60_000;

/** Takes the verdicts of checks that are `intervalMs` apart, and returns what people hear and at which check. */
function hear(verdicts: boolean[], intervalMs = 5 * MINUTE) {
  const outages = [];
  const heard = [];
  let told = "recovered";
  for (const [index, isUp] of verdicts.entries()) {
    const now = index * intervalMs;
    const isOpen = outages[0]?.endedAt === null;
    if (!isUp && !isOpen) outages.unshift({ startedAt: new Date(now), endedAt: null });
    if (isUp && isOpen) outages[0].endedAt = new Date(now);
    const next = whatToTell(told, outages, now, intervalMs);
    if (next !== told) heard.push(`${next} ${index}`);
    told = next;
  }
  return heard;
}

const checks = (text: string) => [...text].map((sign) => sign === "+");
const TWO_OUTAGES = ["failed 1", "recovered 2", "failed 3", "recovered 4"];

test.each([
  ["a steady server", "++++", []],
  ["a long outage", "+---------------++", ["failed 1", "recovered 16"]],
  ["two outages", "+-+-+", TWO_OUTAGES],
  ["a third outage after an hour", "+-+-+++++++++-", [...TWO_OUTAGES, "failed 13"]],
  ["a whole day of flapping", "+-".repeat(144), [...TWO_OUTAGES, "flapping 5"]],
  ["flapping that ends well", "+-+-+-+-+++++++", [...TWO_OUTAGES, "flapping 5", "recovered 14"]],
  ["flapping that ends badly", "+-+-+-+-------+", [...TWO_OUTAGES, "flapping 5", "failed 13", "recovered 14"]],
])("%s", (_name, verdicts, heard) => {
  expect(hear(checks(verdicts))).toEqual(heard);
});

test("a server that is checked daily can flap too", () => {
  expect(hear(checks("+-+-+-+-+-"), 24 * 60 * MINUTE)).toEqual([...TWO_OUTAGES, "flapping 5"]);
});

test("whatever happens in an hour, people hear little, and in the end the truth", () => {
  const hour = fc.array(fc.boolean(), { minLength: 60, maxLength: 60 });
  const property = fc.property(hour, fc.boolean(), (verdicts, endsUp) => {
    expect(hear(verdicts, MINUTE).length).toBeLessThanOrEqual(8);
    const last = hear([...verdicts, ...Array(31).fill(endsUp)], MINUTE).at(-1);
    expect(last).toMatch(endsUp ? /^recovered/ : /^failed/);
  });
  fc.assert(property, seeded(200));
});
