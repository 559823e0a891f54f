import { and, asc, eq, exists, gte, isNotNull, lte, min, type SQL } from "drizzle-orm";
import { isActive } from "../../accounts/index.ts";
import { audit, CHANGED_A_ROW } from "../../activity/index.ts";
import { database, type Statement } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { type Attempt, type DeliveryRow, type WebhookRow, webhookDeliveries, webhooks } from "../tables.ts";
import { retryAt } from "./retries.ts";

/** An attempt that has been made, with the records as they were before it. */
export type Outcome = { webhook: WebhookRow; delivery: DeliveryRow; attempt: Attempt };

const ATTEMPTS_KEPT = 30;
const GONE = 410;

/** The oldest delivery that is due. One that waits behind another of its subject is never due before that one. */
export async function nextInQueue(env: Env, webhookId: string): Promise<Omit<Outcome, "attempt"> | undefined> {
  const [next] = await database(env)
    .select({ webhook: webhooks, delivery: webhookDeliveries })
    .from(webhookDeliveries)
    .innerJoin(webhooks, eq(webhooks.id, webhookDeliveries.webhookId))
    .where(and(sendableOf(webhookId), lte(webhookDeliveries.dueAt, new Date())))
    .orderBy(asc(webhookDeliveries.number))
    .limit(1);
  return next;
}

export async function nextDueAt(env: Env, webhookId: string): Promise<number | undefined> {
  const [first] = await database(env)
    .select({ dueAt: min(webhookDeliveries.dueAt) })
    .from(webhookDeliveries)
    .where(sendableOf(webhookId));
  return first?.dueAt?.getTime();
}

/** Writes an attempt to the log, and settles or puts off its delivery. Doing so twice does no harm. */
export async function record(env: Env, outcome: Outcome, notBefore: number): Promise<void> {
  const db = database(env);
  const { webhook, delivery, attempt } = outcome;
  const attempts = [...delivery.attempts, attempt].slice(-ATTEMPTS_KEPT);
  const theDelivery = and(eq(webhookDeliveries.webhookId, webhook.id), eq(webhookDeliveries.id, delivery.id));
  const change = (values: Partial<DeliveryRow>, which = theDelivery): Statement =>
    db.update(webhookDeliveries).set(values).where(which);

  const queuedAt = delivery.queuedAt.getTime();
  const failures = attempts.filter(({ at }) => Date.parse(at) >= queuedAt).length;
  const dueAt = retryAt({ failures, queuedAt, now: Date.now(), chance: Math.random() });
  // A failure says nothing of settings that were saved during the attempt, so the delivery then stays due.
  const isAsBefore = exists(db.select({ id: webhooks.id }).from(webhooks).where(unchanged(webhook)));
  if (attempt.error === null) {
    await db.batch([change({ attempts, state: "delivered", dueAt: null })]);
  } else if (attempt.status === GONE) {
    await db.batch([change({ attempts }), ...switchOff(env, webhook)]);
  } else if (dueAt === null) {
    await db.batch([change({ attempts }), change({ state: "failed", dueAt: null }, and(theDelivery, isAsBefore))]);
  } else {
    const itAndThoseBehind = and(
      pendingOf(webhook.id),
      eq(webhookDeliveries.subject, delivery.subject),
      gte(webhookDeliveries.number, delivery.number),
      isAsBefore,
    );
    await db.batch([change({ attempts }), change({ dueAt: new Date(Math.max(dueAt, notBefore)) }, itAndThoseBehind)]);
  }
}

/** For the batch that changes a webhook: what is pending fails if it is now off, and is otherwise due at once. */
export function reviewQueue(env: Env, webhookId: string): Statement[] {
  const db = database(env);
  const isOff = eq(db.$count(webhooks, and(eq(webhooks.id, webhookId), eq(webhooks.enabled, true))), 0);
  return [
    db
      .update(webhookDeliveries)
      .set({ state: "failed", dueAt: null })
      .where(and(pendingOf(webhookId), isOff)),
    db.update(webhookDeliveries).set({ dueAt: new Date() }).where(pendingOf(webhookId)),
  ];
}

function switchOff(env: Env, webhook: WebhookRow): Statement[] {
  const { id, name, organizationId } = webhook;
  const problem = "The receiver answered 410 Gone, so Patchbay switched this webhook off.";
  const target = { id, name };
  return [
    database(env).update(webhooks).set({ enabled: false, problem, updatedAt: new Date() }).where(unchanged(webhook)),
    audit(env, { organizationId }, { action: "webhook.updated", target, fields: ["enabled"], onlyIf: CHANGED_A_ROW }),
    ...reviewQueue(env, id),
  ];
}

function unchanged({ id, updatedAt }: WebhookRow): SQL | undefined {
  return and(eq(webhooks.id, id), eq(webhooks.updatedAt, updatedAt));
}

/** A suspended organization's deliveries wait, and use up no attempt. */
function sendableOf(webhookId: string): SQL | undefined {
  return and(pendingOf(webhookId), isActive(webhookDeliveries.organizationId));
}

export function pendingOf(webhookId: string | typeof webhooks.id): SQL | undefined {
  return and(eq(webhookDeliveries.webhookId, webhookId), isNotNull(webhookDeliveries.dueAt));
}
