import { eq } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { audit, CHANGED_A_ROW } from "../../activity/index.ts";
import { database, violates } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { invalidField, limitReached, notFound } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { changesIn } from "../../platform/sent-back.ts";
import { guardUrl } from "../../platform/url-guard.ts";
import {
  type NewWebhook,
  WEBHOOK_READ_ONLY,
  type Webhook,
  type WebhookChanges,
  type WebhookWithSecret,
} from "../schemas.ts";
import { webhooks } from "../tables.ts";
import { reviewQueue } from "./queue.ts";
import { newSigningSecret, retireSigningSecret, storeSecret } from "./secrets.ts";
import { ownWebhook, readWebhook, requireWebhookAdmin } from "./views.ts";
import { resumeSender } from "./waking.ts";

export async function createWebhook(env: Env, member: Member, input: NewWebhook): Promise<WebhookWithSecret> {
  requireWebhookAdmin(member);
  const db = database(env);
  const { organizationId } = member;
  const { name, url, format = "standard", kinds = null, enabled = true } = input;
  const origin = checkedOrigin(env, member, url);
  if ((await db.$count(webhooks, eq(webhooks.organizationId, organizationId))) >= limits.webhooksPerOrganization) {
    throw limitReached(`An organization can have ${limits.webhooksPerOrganization} webhooks.`);
  }

  const id = crypto.randomUUID();
  const row = { id, organizationId, name, origin, format, kinds, enabled };
  const secret = newSigningSecret();
  await db.batch([
    db.insert(webhooks).values({ ...row, createdAt: new Date(), updatedAt: new Date() }),
    ...(await storeSecret(env, row, "url", url, member.id)),
    ...(await storeSecret(env, row, "signingSecret", secret, member.id)),
    audit(env, member, { action: "webhook.created", target: { id, name } }),
  ]);
  return { ...(await readWebhook(env, member, id)), secret };
}

export async function updateWebhook(env: Env, member: Member, id: string, request: WebhookChanges): Promise<Webhook> {
  const db = database(env);
  const stored = await ownWebhook(env, member, id);
  const before = await readWebhook(env, member, id);
  const input = changesIn(request, before, WEBHOOK_READ_ONLY);
  const { url, ...settings } = input;
  const fields = (Object.keys(input) as (keyof WebhookChanges)[]).filter(
    (field) => field === "url" || JSON.stringify(input[field]) !== JSON.stringify(stored[field]),
  );
  if (fields.length === 0) return before;

  const origin = url === undefined ? undefined : checkedOrigin(env, member, url);
  const problem = settings.enabled ? null : undefined;
  const target = { id, name: settings.name ?? stored.name };
  await db
    .batch([
      db
        .update(webhooks)
        .set({ ...settings, origin, problem, updatedAt: new Date() })
        .where(eq(webhooks.id, id)),
      audit(env, member, { action: "webhook.updated", target, fields, onlyIf: CHANGED_A_ROW }),
      ...(url === undefined ? [] : await storeSecret(env, stored, "url", url, member.id)),
      ...reviewQueue(env, id),
    ])
    .catch(explainDeleted);
  await resumeSender(env, id);
  return readWebhook(env, member, id);
}

export async function rotateSigningSecret(env: Env, member: Member, id: string): Promise<WebhookWithSecret> {
  const stored = await ownWebhook(env, member, id);
  const secret = newSigningSecret();
  await database(env)
    .batch([
      ...retireSigningSecret(env, stored),
      ...(await storeSecret(env, stored, "signingSecret", secret, member.id)),
      audit(env, member, { action: "webhook.secret_rotated", target: { id, name: stored.name } }),
    ])
    .catch(explainDeleted);
  return { ...(await readWebhook(env, member, id)), secret };
}

export async function deleteWebhook(env: Env, member: Member, id: string): Promise<void> {
  const db = database(env);
  const { name } = await ownWebhook(env, member, id);
  await db.batch([
    db.delete(webhooks).where(eq(webhooks.id, id)),
    audit(env, member, { action: "webhook.deleted", target: { id, name }, onlyIf: CHANGED_A_ROW }),
  ]);
}

/** For a write that finds the webhook deleted since it was read. */
export function explainDeleted(error: unknown): never {
  throw violates(error, "FOREIGN KEY") ? notFound("webhook") : error;
}

function checkedOrigin(env: Env, member: Member, url: string): string {
  // The guard refuses these two as well, but its advice is meant for a server's URL.
  const parsed = URL.parse(url);
  if (!parsed?.protocol.startsWith("http")) throw invalidField("url", "must be a full URL that starts with https://.");
  if (parsed.username || parsed.password) throw invalidField("url", "must not hold a user name or password.");
  guardUrl(env, member.inOperatorOrganization, url, (problem) => invalidField("url", problem));
  return parsed.origin;
}
