import { randomBytes } from "node:crypto";
import { and, eq } from "drizzle-orm";
import { organizations } from "../../accounts/tables.ts";
import { database, type Statement } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { type SealContext, seal, unseal } from "../../platform/sealing.ts";
import { DAY_MS } from "../../platform/time.ts";
import { type WebhookRow, webhookSecrets } from "../tables.ts";

type WebhookRef = Pick<WebhookRow, "id" | "organizationId">;
type Field = typeof webhookSecrets.$inferSelect.field;

/** Where a webhook's deliveries go, and what signs them. */
export type Receiver = { url: string; signingSecrets: string[]; inOperatorOrganization: boolean };

/** How long a replaced signing secret signs beside the new one, so that a receiver misses nothing. */
const OVERLAP_MS = DAY_MS;

export function newSigningSecret(): string {
  return `whsec_${randomBytes(32).toString("base64")}`;
}

/** Seals a value. The statement is wrapped, since awaiting one would run it. */
export async function storeSecret(
  env: Env,
  webhook: WebhookRef,
  field: Exclude<Field, "previousSigningSecret">,
  value: string,
  enteredBy: string,
): Promise<[Statement]> {
  const entry = { sealed: await seal(env, contextOf(webhook, field), value), enteredBy, enteredAt: new Date() };
  return [
    database(env)
      .insert(webhookSecrets)
      .values({ organizationId: webhook.organizationId, webhookId: webhook.id, field, ...entry })
      .onConflictDoUpdate({ target: [webhookSecrets.webhookId, webhookSecrets.field], set: entry }),
  ];
}

/** Makes the signing secret the previous one. */
export function retireSigningSecret(env: Env, { id }: WebhookRef): [Statement, Statement] {
  const db = database(env);
  const named = (field: Field): ReturnType<typeof and> =>
    and(eq(webhookSecrets.webhookId, id), eq(webhookSecrets.field, field));
  return [
    db.delete(webhookSecrets).where(named("previousSigningSecret")),
    db
      .update(webhookSecrets)
      .set({ field: "previousSigningSecret", enteredBy: null, enteredAt: new Date() })
      .where(named("signingSecret")),
  ];
}

/** Undefined if the URL or the signing secret does not open. */
export async function openReceiver(env: Env, webhook: WebhookRef): Promise<Receiver | undefined> {
  const rows = await database(env)
    .select({ secret: webhookSecrets, inOperatorOrganization: organizations.isOperator })
    .from(webhookSecrets)
    .innerJoin(organizations, eq(organizations.id, webhookSecrets.organizationId))
    .where(eq(webhookSecrets.webhookId, webhook.id));
  const opened: Partial<Record<Field, string>> = {};
  for (const { field, sealed, enteredAt } of rows.map(({ secret }) => secret)) {
    if (field === "previousSigningSecret" && Date.now() - enteredAt.getTime() > OVERLAP_MS) continue;
    opened[field] = await unseal(env, contextOf(webhook, field), sealed).catch(() => undefined);
  }

  const { url, signingSecret, previousSigningSecret } = opened;
  if (url === undefined || signingSecret === undefined) return undefined;
  const signingSecrets = previousSigningSecret ? [signingSecret, previousSigningSecret] : [signingSecret];
  return { url, signingSecrets, inOperatorOrganization: rows[0]?.inOperatorOrganization === true };
}

function contextOf({ id, organizationId }: WebhookRef, field: Field): SealContext {
  return { purpose: "webhook", organizationId, recordId: id, field: field === "url" ? "url" : "signingSecret" };
}
