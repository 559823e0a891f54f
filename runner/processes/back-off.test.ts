import { expect, test } from "vitest";
import { Refused } from "../refusal.ts";
import { BackOff } from "./back-off.ts";

const failure = new Refused("exited", "It exited.");

test("failed starts double the pause, up to five minutes, and one that works ends that", () => {
  const backOff = new BackOff();
  for (const seconds of [2, 4, 8, 16, 32, 64, 128, 256, 300, 300]) {
    backOff.noteFailedStart(failure, 0);
    expect(() => backOff.refuseIfDue(false, 0)).toThrow(`It exited. It is not tried again for ${seconds} s.`);
    expect(() => backOff.refuseIfDue(false, seconds * 1000)).not.toThrow();
  }
  backOff.noteStart();
  backOff.noteFailedStart(failure, 0);
  expect(() => backOff.refuseIfDue(false, 0)).toThrow("for 2 s");
});

test("a test that was waiting hears the failure even after the pause, and a new one does not", () => {
  const backOff = new BackOff();
  backOff.noteFailedStart(failure, 0);
  expect(() => backOff.refuseIfDue(true, 60_000)).toThrow(failure);
  backOff.forgive();
  expect(() => backOff.refuseIfDue(true, 0)).not.toThrow();
});

test("crashes in a row are restarted ever later, and then no more, until one process has run steadily", () => {
  const backOff = new BackOff();
  expect(Array.from({ length: 6 }, () => backOff.noteCrash(1000, 0))).toEqual([0, 500, 1000, 2000, 4000, undefined]);
  expect(() => backOff.refuseIfDue(false, 0)).toThrow(/keeps crashing.*for 8 s/);
  expect(backOff.noteCrash(30_000, 0)).toBe(0);
});
