import type { Member } from "../accounts/index.ts";
import type { Env } from "../platform/env.ts";
import { checkIntervalMs, visibleServer } from "../servers/index.ts";
import { latestOutages } from "./incidents.ts";
import { monitorOf } from "./monitor.ts";
import type { Health } from "./schemas.ts";

const MOST_INCIDENTS = 500;

export async function viewHealth(env: Env, member: Member, id: string): Promise<Health> {
  const { row } = await visibleServer(env, member, id);
  const [readings, outages] = await Promise.all([
    monitorOf(env, id).readings(),
    latestOutages(env, id, MOST_INCIDENTS),
  ]);
  return {
    intervalSeconds: checkIntervalMs(env, row) / 1000,
    ...readings,
    incidents: outages.map(({ id, startedAt, endedAt, ending, cause, code }) => ({
      ...{ id, ending, cause, code },
      startedAt: startedAt.toISOString(),
      endedAt: endedAt?.toISOString() ?? null,
    })),
  };
}
