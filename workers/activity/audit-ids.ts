import { randomBytes } from "node:crypto";

const TIME_DIGITS = 12;

let last = { time: 0, count: 0 };

/** The time, a counter and a random part, in hex. The clock stands still between I/O, so the counter keeps the order. */
export function newEventId(): string {
  const time = Date.now();
  last = { time, count: time === last.time ? last.count + 1 : 0 };
  return firstIdAt(time) + last.count.toString(16).padStart(4, "0") + randomBytes(8).toString("hex");
}

/** Sorts after the ids of earlier events, and before all others. */
function firstIdAt(time: number): string {
  return Math.max(0, time).toString(16).padStart(TIME_DIGITS, "0");
}
