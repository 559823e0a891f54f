import { and, desc, eq, exists, lt, type SQL } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, notFound } from "../../platform/errors.ts";
import { cutPage, type Page } from "../../platform/paging.ts";
import type { WebhookEvent } from "../kinds.ts";
import type { Delivery, PageQuery } from "../schemas.ts";
import { type DeliveryRow, webhookDeliveries, webhooks } from "../tables.ts";
import { explainDeleted } from "./changes.ts";
import { send } from "./send.ts";
import { ownWebhook } from "./views.ts";
import { resumeSender } from "./waking.ts";

export async function listDeliveries(
  env: Env,
  member: Member,
  webhookId: string,
  { limit, cursor }: PageQuery,
): Promise<Page<Delivery>> {
  await ownWebhook(env, member, webhookId);
  const db = database(env);
  const { number } = webhookDeliveries;
  const isOlder =
    cursor === undefined
      ? undefined
      : lt(number, db.select({ number }).from(webhookDeliveries).where(theDelivery(webhookId, cursor)));
  const rows = await db
    .select()
    .from(webhookDeliveries)
    .where(and(eq(webhookDeliveries.webhookId, webhookId), isOlder))
    .orderBy(desc(number))
    .limit(limit + 1);
  return cutPage(rows.map(present), limit, ({ id }) => id);
}

/** Queues it again under the same id, whatever became of it, with a new day of retries. */
export async function redeliver(env: Env, member: Member, webhookId: string, id: string): Promise<Delivery> {
  const db = database(env);
  const { enabled } = await ownWebhook(env, member, webhookId);
  if (!enabled) throw new ApiError(409, "webhook_disabled", "The webhook is switched off. Switch it on first.");
  const stillOn = db
    .select({ id: webhooks.id })
    .from(webhooks)
    .where(and(eq(webhooks.id, webhookId), eq(webhooks.enabled, true)));
  const [row] = await db
    .update(webhookDeliveries)
    .set({ state: "pending", dueAt: new Date(), queuedAt: new Date() })
    .where(and(theDelivery(webhookId, id), exists(stillOn)))
    .returning();
  if (row === undefined) throw notFound("delivery");
  await resumeSender(env, webhookId);
  return present(row);
}

/** One attempt, ahead of the queue, and even while the webhook is off. */
export async function testWebhook(env: Env, member: Member, webhookId: string): Promise<Delivery> {
  const webhook = await ownWebhook(env, member, webhookId);
  const { organizationId } = webhook;
  const id = crypto.randomUUID();
  const queuedAt = new Date();
  const link = `${env.PUBLIC_URL}/o/${organizationId}/settings/webhooks/${webhookId}`;
  const event: WebhookEvent = {
    type: "webhook.test",
    timestamp: queuedAt.toISOString(),
    data: { id, organizationId, message: "Patchbay can reach this webhook.", link, details: {} },
  };
  const { attempt } = await send(env, webhook, event);
  const state = attempt.error === null ? "delivered" : "failed";
  const row: Omit<DeliveryRow, "number"> = {
    organizationId,
    webhookId,
    id,
    subject: id,
    event,
    state,
    attempts: [attempt],
    dueAt: null,
    queuedAt,
  };
  await database(env).insert(webhookDeliveries).values(row).catch(explainDeleted);
  return present(row);
}

function theDelivery(webhookId: string, id: string): SQL | undefined {
  return and(eq(webhookDeliveries.webhookId, webhookId), eq(webhookDeliveries.id, id));
}

function present({ id, event, state, attempts, dueAt }: Omit<DeliveryRow, "number">): Delivery {
  const { serverName, message } = event.data;
  const nextAttemptAt = dueAt?.toISOString() ?? null;
  return { id, type: event.type, serverName, message, state, attempts, nextAttemptAt, createdAt: event.timestamp };
}
