// Whether a check that is due has to be made. No clock, storage or network.

export type Situation = {
  intervalMs: number;
  /** Asked for by an event or by an earlier check, and not by the schedule. */
  isPrompted: boolean;
  /** It is connected, with no open incident. */
  isHealthy: boolean;
  hasOpenIncident: boolean;
  sinceListingMs: number;
  sinceGoodCallMs: number;
  /** Of a stdio server. */
  process?: "idle" | "busy" | "other";
};

/** Calls show nothing of changed tools, so they save at most this many checks in a row. */
const MOST_SAVED = 12;
/** A process that nobody uses has to be started for its check. */
export const IDLE_FACTOR = 6;

/** `saved` counts as up, and `skip` as nothing. */
export function needOf(situation: Situation): "check" | "saved" | "skip" {
  const { intervalMs, isPrompted, isHealthy, hasOpenIncident, sinceListingMs, sinceGoodCallMs, process } = situation;
  if (isPrompted || hasOpenIncident) return "check";
  const isWithin = (intervals: number): boolean => sinceListingMs < (intervals - 0.5) * intervalMs;
  if (isHealthy && sinceGoodCallMs < intervalMs / 2 && isWithin(MOST_SAVED)) return "saved";
  // Many programs answer one request at a time, and would fail a check in the middle of a long call.
  if (process === "busy" && isWithin(MOST_SAVED)) return "skip";
  return process === "idle" && isWithin(IDLE_FACTOR) ? "skip" : "check";
}
