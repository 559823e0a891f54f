import { expect } from "vitest";
import type { Json, Patchbay } from "./patchbay.ts";

export const QUICK_CHECKS = { HEALTH_INTERVAL_SECONDS: "2" };

/** What the monitor makes of one server. */
export function watch(patchbay: Patchbay, { id, name }: Json) {
  const path = `/api/mcp/servers/${id}`;
  const record = async () => (await patchbay.api("GET", path)).body;
  const health = async () => (await patchbay.api("GET", `${path}/health`)).body;
  /** Oldest first. */
  const notices = async (reader: Pick<Patchbay, "api"> = patchbay): Promise<Json[]> =>
    (await reader.api("GET", "/api/notifications")).body.filter((each: Json) => each.serverName === name).reverse();
  const patience = { timeout: 40_000, interval: 200 };
  return {
    record,
    health,
    notices,
    kinds: async () => (await notices()).map(({ kind }) => kind),
    turns: (status: string) => expect.poll(async () => (await record()).status, patience).toBe(status),
    /** Waits until as many further checks are on record, and returns them. */
    async nextChecks(count: number): Promise<Json[]> {
      const since = new Date().toISOString();
      const made = async () => (await health()).checks.filter(({ at }: Json) => at > since);
      await expect.poll(async () => (await made()).length, patience).toBeGreaterThanOrEqual(count);
      return made();
    },
  };
}
