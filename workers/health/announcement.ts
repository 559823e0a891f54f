// What to tell people about a server, if anything. No clock, storage or network.

import { HOUR_MS } from "../platform/time.ts";
import type { IncidentRow } from "./tables.ts";

type Told = IncidentRow["told"];

/** A server's outages, newest first, with the check that has just been made taken into account. */
export type Outages = Pick<IncidentRow, "startedAt" | "endedAt">[];

export const FLAPPING_OUTAGES = 3;
const FLAPPING_CHECKS = 12;

/** A server flaps if it fails `FLAPPING_OUTAGES` times within this, and has settled once it is steady for half of it. */
export function flappingWindowMs(intervalMs: number): number {
  return Math.max(HOUR_MS, FLAPPING_CHECKS * intervalMs);
}

/** What people should have heard last. It is news where it differs from `told`. */
export function whatToTell(told: Told, outages: Outages, now: number, intervalMs: number): Told {
  const [latest] = outages;
  if (latest === undefined) return told;
  const state = latest.endedAt === null ? "failed" : "recovered";
  const windowMs = flappingWindowMs(intervalMs);
  const hasSettled = now - (latest.endedAt ?? latest.startedAt).getTime() >= windowMs / 2;
  if (told === "flapping") return hasSettled ? state : told;

  const isNewOutage = state === "failed" && told === "recovered";
  const recent = outages.filter(({ startedAt }) => now - startedAt.getTime() < windowMs);
  return isNewOutage && recent.length >= FLAPPING_OUTAGES ? "flapping" : state;
}
