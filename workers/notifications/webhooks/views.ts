import { and, asc, desc, eq, type SQL, sql } from "drizzle-orm";
import { type Member, requireAdmin } from "../../accounts/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { notFound } from "../../platform/errors.ts";
import type { Webhook } from "../schemas.ts";
import { type WebhookRow, webhookDeliveries, webhooks } from "../tables.ts";

export function requireWebhookAdmin(member: Member): void {
  requireAdmin(member, "manage webhooks");
}

/** The way to a webhook for everything that is done to one. */
export async function ownWebhook(env: Env, member: Member, id: string): Promise<WebhookRow> {
  requireWebhookAdmin(member);
  const found = await database(env)
    .select()
    .from(webhooks)
    .where(and(eq(webhooks.organizationId, member.organizationId), eq(webhooks.id, id)))
    .get();
  if (found === undefined) throw notFound("webhook");
  return found;
}

export async function listWebhooks(env: Env, member: Member, only?: SQL): Promise<Webhook[]> {
  requireWebhookAdmin(member);
  const db = database(env);
  const lastAttempt = db
    .select({ attempt: sql`${webhookDeliveries.attempts} -> '$[#-1]'` })
    .from(webhookDeliveries)
    .where(and(eq(webhookDeliveries.webhookId, webhooks.id), sql`${webhookDeliveries.attempts} <> '[]'`))
    .orderBy(desc(webhookDeliveries.number))
    .limit(1);
  const found = await db
    .select({ row: webhooks, lastAttempt: sql`${lastAttempt}`.mapWith(JSON.parse) })
    .from(webhooks)
    .where(and(eq(webhooks.organizationId, member.organizationId), only))
    .orderBy(asc(webhooks.name), asc(webhooks.createdAt));
  return found.map(({ row: { organizationId: _, createdAt, updatedAt, ...settings }, lastAttempt }) => ({
    ...settings,
    lastAttempt,
    createdAt: createdAt.toISOString(),
    updatedAt: updatedAt.toISOString(),
  }));
}

export async function readWebhook(env: Env, member: Member, id: string): Promise<Webhook> {
  const [found] = await listWebhooks(env, member, eq(webhooks.id, id));
  if (found === undefined) throw notFound("webhook");
  return found;
}
