import { asc, eq, inArray, lt, sql } from "drizzle-orm";
import { database, type Statement } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { logFault } from "../../platform/errors.ts";
import { objectNamed } from "../../platform/storage-faults.ts";
import { DAY_MS, MINUTE_MS } from "../../platform/time.ts";
import { activityLogs } from "../tables.ts";
import type { ActivityLog } from "./log-object.ts";

const LOGS_PER_TICK = 20;
/** An alarm may be a minute late. */
const LATE_AFTER_MS = 2 * MINUTE_MS;
const NEXT_REVIVAL_MS = 10 * MINUTE_MS;

export function activityLogOf(env: Env, organizationId: string): DurableObjectStub<ActivityLog> {
  return objectNamed<ActivityLog>(env.ACTIVITY_LOG, organizationId, ["page", "entry", "sums", "sweep"]);
}

/** The time before which entries have expired, by the setting as it is now. Undefined once the organization is gone. */
export async function retainedSince(env: Env, organizationId: string): Promise<number | undefined> {
  const [row] = await database(env).all<{ days: number }>(
    sql`select activity_retention_days as days from organizations where id = ${organizationId}`,
  );
  return row && Date.now() - row.days * DAY_MS;
}

export function scheduleSweep(env: Env, organizationId: string, dueAt: Date): Statement & PromiseLike<unknown> {
  return database(env)
    .insert(activityLogs)
    .values({ organizationId, dueAt })
    .onConflictDoUpdate({ target: activityLogs.organizationId, set: { dueAt } });
}

export async function forgetLog(env: Env, organizationId: string): Promise<void> {
  await database(env).delete(activityLogs).where(eq(activityLogs.organizationId, organizationId));
}

export function sweepLog(env: Env, organizationId: string): Promise<void> {
  return activityLogOf(env, organizationId).sweep(organizationId);
}

/** For cron: logs whose alarm was lost, and those of deleted organizations that are yet to be emptied. */
export async function sweepOverdueLogs(env: Env): Promise<void> {
  const db = database(env);
  const overdue = db
    .select({ id: activityLogs.organizationId })
    .from(activityLogs)
    .where(lt(activityLogs.dueAt, new Date(Date.now() - LATE_AFTER_MS)))
    .orderBy(asc(activityLogs.dueAt))
    .limit(LOGS_PER_TICK);
  // Claimed by putting them off, so that one that keeps failing does not hold up the rest.
  const claimed = await db
    .update(activityLogs)
    .set({ dueAt: new Date(Date.now() + NEXT_REVIVAL_MS) })
    .where(inArray(activityLogs.organizationId, overdue))
    .returning();
  for (const { organizationId } of claimed) {
    await sweepLog(env, organizationId).catch((error) => logFault("sweeping a call log", error));
  }
}
