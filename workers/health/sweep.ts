import { and, asc, eq, gt, isNull, lt, sql } from "drizzle-orm";
import { isActive } from "../accounts/index.ts";
import { healthIntervalSeconds, tickSeconds } from "../platform/cadence.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { inPool } from "../platform/pool.ts";
import { nextCheckAt, phaseOf } from "../servers/index.ts";
import { servers } from "../servers/tables.ts";
import { monitorOf } from "./monitor.ts";

/** Well within an invocation's 10,000 subrequests, and a minute's work at five at a time. */
const WOKEN_PER_TICK = 2000;

/** For cron. Tells each monitor whose check falls before the next tick when that is, the most overdue first. */
export async function wakeDueMonitors(env: Env): Promise<void> {
  const db = database(env);
  const now = Date.now();
  const intervalSeconds = healthIntervalSeconds(env);
  const tickMs = tickSeconds(intervalSeconds) * 1000;
  const isOn = eq(servers.enabled, true);
  const wasPlannedWithLongerDefault = and(
    isOn,
    gt(servers.checkDueAt, now + 2 * (intervalSeconds * 1000 + tickMs)),
    isNull(servers.checkIntervalSeconds),
  );
  const [, due] = await db.batch([
    db.update(servers).set({ checkDueAt: now }).where(wasPlannedWithLongerDefault),
    db
      .select({ id: servers.id, dueAt: servers.checkDueAt, checkIntervalSeconds: servers.checkIntervalSeconds })
      .from(servers)
      .where(and(isOn, lt(servers.checkDueAt, now + tickMs), isActive(servers.organizationId)))
      .orderBy(asc(servers.checkDueAt))
      .limit(WOKEN_PER_TICK),
  ]);
  if (due.length === 0) return;

  // After a pause all are overdue, and they are spread over the tick.
  const turns = due.map((server) => {
    const at = server.dueAt >= now ? server.dueAt : now + phaseOf(server, tickMs);
    return { id: server.id, dueAt: server.dueAt, at, nextAt: nextCheckAt(env, server, at) };
  });
  // Woken first and put off afterwards, so that a tick which dies loses no check.
  await inPool(turns, "waking a monitor", ({ id, dueAt, at }) => monitorOf(env, id).wake(id, dueAt, at));
  await db.run(
    sql`update ${servers} set check_due_at = turn.value ->> 'nextAt' from json_each(${JSON.stringify(turns)}) as turn
      where ${servers.id} = turn.value ->> 'id' and ${servers.checkDueAt} = turn.value ->> 'dueAt'`,
  );
}
