import { inArray, lt } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { secondsAgo } from "../platform/time.ts";
import { notifications, webhookDeliveries } from "./tables.ts";

/** Each notification takes its inbox entries along. */
const ROWS_PER_TICK = 200;

/** For cron. */
export async function pruneNotifications(env: Env): Promise<void> {
  await database(env).batch([
    prune(env, notifications, notifications.createdAt, limits.notificationSeconds),
    prune(env, webhookDeliveries, webhookDeliveries.queuedAt, limits.webhookDeliverySeconds),
  ]);
}

function prune(
  env: Env,
  table: typeof notifications | typeof webhookDeliveries,
  since: SQLiteColumn,
  seconds: number,
): Statement {
  const db = database(env);
  const isOld = lt(since, secondsAgo(seconds));
  const old = db.select({ number: table.number }).from(table).where(isOld).limit(ROWS_PER_TICK);
  return db.delete(table).where(inArray(table.number, old));
}
