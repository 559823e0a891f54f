import { and, eq, exists, lt, sql } from "drizzle-orm";
import { isActive } from "../../accounts/index.ts";
import { healthIntervalSeconds, tickSeconds } from "../../platform/cadence.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { inPool } from "../../platform/pool.ts";
import { objectNamed } from "../../platform/storage-faults.ts";
import { webhookDeliveries, webhooks } from "../tables.ts";
import { pendingOf } from "./queue.ts";
import type { WebhookSender } from "./sender.ts";

const SENDERS_PER_TICK = 50;

export async function wakeSendersOf(env: Env, organizationId: string): Promise<void> {
  const db = database(env);
  const pending = db.select({ id: webhookDeliveries.id }).from(webhookDeliveries).where(pendingOf(webhooks.id));
  const waiting = await db
    .select({ id: webhooks.id })
    .from(webhooks)
    .where(and(eq(webhooks.organizationId, organizationId), exists(pending)));
  await wake(env, waiting);
}

/** For cron: makes up for a lost wake-up or alarm. Waking a sender that is busy does no harm. */
export async function wakeLateSenders(env: Env): Promise<void> {
  const lastTick = new Date(Date.now() - tickSeconds(healthIntervalSeconds(env)) * 1000);
  const late = await database(env)
    .selectDistinct({ id: webhookDeliveries.webhookId })
    .from(webhookDeliveries)
    .where(and(lt(webhookDeliveries.dueAt, lastTick), isActive(webhookDeliveries.organizationId)))
    // So that those with a long backlog cannot take every turn.
    .orderBy(sql`random()`)
    .limit(SENDERS_PER_TICK);
  await wake(env, late);
}

/** After an admin's act, which overrides a pause that the receiver asked for. It never throws. */
export function resumeSender(env: Env, id: string): Promise<void> {
  return wake(env, [{ id }], true);
}

function wake(env: Env, which: { id: string }[], resume = false): Promise<void> {
  return inPool(which, "waking a webhook's sender", ({ id }) =>
    objectNamed<WebhookSender>(env.WEBHOOK_SENDER, id, ["wake"]).wake(id, resume),
  );
}
