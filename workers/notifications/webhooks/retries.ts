// When a failed delivery is tried again. No clock, storage or network.
import { retryAfterMs } from "../../platform/retry-after.ts";

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

const PAUSES = [3 * SECOND, 10 * SECOND, 30 * SECOND, 2 * MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR];
const LONGEST_PAUSE = 2 * HOUR;
const GIVE_UP_AFTER = 24 * HOUR;
const LONGEST_REQUESTED_PAUSE = HOUR;
const JITTER = 0.2;

/** `chance` is a random number from 0 to 1. */
type Failure = { failures: number; queuedAt: number; now: number; chance: number };

/** Null once it is time to give up. */
export function retryAt({ failures, queuedAt, now, chance }: Failure): number | null {
  if (now - queuedAt >= GIVE_UP_AFTER) return null;
  return now + Math.round((PAUSES[failures - 1] ?? LONGEST_PAUSE) * (1 + JITTER * chance));
}

/** How long a receiver wants to be left alone. */
export function requestedPause(status: number, retryAfter: string | null, now: number): number {
  const asked = retryAfterMs(retryAfter, now) ?? 0;
  if (asked > 0) return Math.min(asked, LONGEST_REQUESTED_PAUSE);
  return status === 429 ? SECOND : 0;
}
