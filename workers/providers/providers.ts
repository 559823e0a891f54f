import { and, eq, type SQL, sql } from "drizzle-orm";
import { isAdmin, type Member, requireAdmin } from "../accounts/index.ts";
import { audit, CHANGED_A_ROW, changedFields } from "../activity/index.ts";
import { database, violates } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { changedMeanwhile, invalidField, limitReached, notFound } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { seal } from "../platform/sealing.ts";
import { guardUrl } from "../platform/url-guard.ts";
import { findRecord, keyContext } from "./connection.ts";
import { KIND_DEFAULTS } from "./known.ts";
import { providersOf } from "./roster.ts";
import type { Provider, ProviderSettings } from "./schemas.ts";
import { type ProviderRow, providers } from "./tables.ts";

const MANAGE = "set up model providers";
const CHANGED = "Someone changed the provider at the same moment. Try again.";

export async function listProviders(env: Env, member: Member): Promise<Provider[]> {
  const all = await providersOf(env, member.organizationId);
  return isAdmin(member) ? all : all.map(({ baseUrl: _, hasApiKey: __, ...provider }) => provider);
}

export async function readProvider(env: Env, member: Member, name: string): Promise<Provider> {
  const found = (await listProviders(env, member)).find((provider) => provider.name === name);
  if (found === undefined) throw notFound("provider");
  return found;
}

export async function putProvider(env: Env, member: Member, name: string, input: ProviderSettings): Promise<Provider> {
  requireAdmin(member, MANAGE);
  const { organizationId } = member;
  const db = database(env);
  const stored = await findRecord(env, organizationId, name);
  if (stored === undefined) await checkRoom(env, organizationId);

  const { kind, apiKey } = input;
  const kept = stored?.kind === kind ? stored : { baseUrl: null, defaultModel: null, sealedKey: null, enteredBy: null };
  const baseUrl = checkedUrl(env, member, kind, input.baseUrl === undefined ? kept.baseUrl : input.baseUrl);
  const settings = {
    kind,
    baseUrl,
    defaultModel: input.defaultModel === undefined ? kept.defaultModel : input.defaultModel,
  };
  const target = { id: stored?.id ?? crypto.randomUUID(), name };
  // A key was given for one address, and must not follow the record to another.
  const keepsKey = !apiKey && apiKey !== null && stored?.kind === kind && stored.baseUrl === baseUrl;
  const sealedKey = apiKey ? await seal(env, keyContext({ ...target, organizationId }), apiKey) : null;
  const key = keepsKey ? undefined : { sealedKey, enteredBy: apiKey ? member.id : null };
  const keyFields = key && (apiKey || stored?.sealedKey) ? ["apiKey"] : [];

  if (stored === undefined) {
    const row = { ...target, ...settings, ...key, organizationId, createdAt: new Date() };
    const event = audit(env, member, { action: "provider.created", target, fields: keyFields });
    await db.batch([db.insert(providers).values(row), event]).catch((error) => {
      throw violates(error, "UNIQUE") ? changedMeanwhile(CHANGED) : error;
    });
    return readProvider(env, member, name);
  }

  const fields = [...changedFields(stored, settings), ...keyFields];
  if (fields.length > 0) {
    const isUnmoved = and(eq(providers.id, stored.id), eq(providers.kind, stored.kind), hasUrlOf(stored));
    const [changed] = await db.batch([
      db
        .update(providers)
        .set({ ...settings, ...key })
        .where(isUnmoved)
        .returning({ id: providers.id }),
      audit(env, member, { action: "provider.updated", target, fields, onlyIf: CHANGED_A_ROW }),
    ]);
    if (changed.length === 0) throw changedMeanwhile(CHANGED);
  }
  return readProvider(env, member, name);
}

/** Agents that name it keep the name, and cannot run until it is set up again. */
export async function deleteProvider(env: Env, member: Member, name: string): Promise<void> {
  requireAdmin(member, MANAGE);
  const target = await findRecord(env, member.organizationId, name);
  if (target === undefined) throw notFound("provider");
  const db = database(env);
  await db.batch([
    db.delete(providers).where(eq(providers.id, target.id)),
    audit(env, member, { action: "provider.deleted", target, onlyIf: CHANGED_A_ROW }),
  ]);
}

/** In one spelling, so that another spelling does not count as a move. */
function checkedUrl(env: Env, member: Member, kind: ProviderRow["kind"], text: string | null): string | null {
  const vendors = KIND_DEFAULTS[kind].baseUrl;
  if (!text && vendors === null) throw invalidField("baseUrl", "is needed for an OpenAI-compatible provider.");
  if (!text) return null;
  if (!/^https?:\/\//i.test(text)) throw invalidField("baseUrl", "must be a full URL, such as https://example.com/v1.");
  guardUrl(env, member.inOperatorOrganization, text, (problem) => invalidField("baseUrl", problem));
  if (/[?#]/.test(text)) throw invalidField("baseUrl", "must end with its path, and have no ? or #.");
  const url = new URL(text).href.replace(/(?<!\/)\/+$/, "");
  return url === vendors ? null : url;
}

async function checkRoom(env: Env, organizationId: string): Promise<void> {
  const most = limits.providersPerOrganization;
  const count = await database(env).$count(providers, eq(providers.organizationId, organizationId));
  if (count >= most) throw limitReached(`An organization can have ${most} model providers.`);
}

function hasUrlOf({ baseUrl }: ProviderRow): SQL {
  return sql`${providers.baseUrl} is ${baseUrl}`;
}
