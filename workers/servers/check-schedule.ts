import { healthIntervalSeconds } from "../platform/cadence.ts";
import { digest } from "../platform/digest.ts";
import type { Env } from "../platform/env.ts";
import type { ServerRow } from "./tables.ts";

type Scheduled = Pick<ServerRow, "id" | "checkIntervalSeconds">;
type Settings = Pick<Env, "HEALTH_INTERVAL_SECONDS">;

export function checkIntervalMs(env: Settings, { checkIntervalSeconds }: Scheduled): number {
  return (checkIntervalSeconds ?? healthIntervalSeconds(env)) * 1000;
}

/** A server's own place in any period, which spreads the checks of servers that were added together. */
export function phaseOf({ id }: Pick<ServerRow, "id">, periodMs: number): number {
  return Number.parseInt(digest(id).slice(0, 12), 16) % periodMs;
}

/** The server's first turn that is more than half an interval after `lastAt`. */
export function nextCheckAt(env: Settings, server: Scheduled, lastAt: number): number {
  const interval = checkIntervalMs(env, server);
  const phase = phaseOf(server, interval);
  return (Math.floor((lastAt + interval / 2 - phase) / interval) + 1) * interval + phase;
}
