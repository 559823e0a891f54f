import { type SQL, sql } from "drizzle-orm";

const TIME_DIGITS = 12;

let last = { time: 0, count: 0 };

/** The time, a counter and a random part, in hex. The clock stands still between I/O, so the counter keeps the order. */
export function newEventId(): SQL {
  const time = Date.now();
  last = { time, count: time === last.time ? last.count + 1 : 0 };
  return sql`${firstIdAt(time) + last.count.toString(16).padStart(4, "0")} || lower(hex(randomblob(8)))`;
}

/** Sorts after the ids of earlier events, and before all others. */
export function firstIdAt(time: number): string {
  return Math.max(0, time).toString(16).padStart(TIME_DIGITS, "0");
}

export function firstIdAtInSql(time: SQL): SQL {
  return sql`printf(${`%0${TIME_DIGITS}x`}, ${time})`;
}

export function timeOfId(id: string): number {
  return Number.parseInt(id.slice(0, TIME_DIGITS), 16);
}
