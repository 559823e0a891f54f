// When something that expires is warned of. Keys and logins share the rule.

import { DAY_MS } from "../platform/time.ts";

export const LONGEST_WARNING_MS = 7 * DAY_MS;
/** Of a lifetime. So nobody is warned at the moment that they make something short-lived. */
export const WARNED_PART = 1 / 4;

export function warningDueAt(startsAt: number, endsAt: number): number {
  return endsAt - Math.min(LONGEST_WARNING_MS, Math.floor((endsAt - startsAt) * WARNED_PART));
}

/** Such as "2031-05-04 at 09:30 UTC". A message is stored, so it cannot say "tomorrow". */
export function describeMoment(moment: Date): string {
  const [day, time = ""] = moment.toISOString().split("T");
  return `${day} at ${time.slice(0, 5)} UTC`;
}
