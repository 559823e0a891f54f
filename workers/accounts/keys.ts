import { and, desc, eq } from "drizzle-orm";
import { audit } from "../activity/index.ts";
import { database, isAmong, type Statement } from "../platform/database.ts";
import { digest, randomToken } from "../platform/digest.ts";
import type { Env } from "../platform/env.ts";
import { invalidField, limitReached, notFound } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { commitChange, commitIf } from "../platform/revisions.ts";
import { type AgentRef, accountHooks } from "./hooks.ts";
import type { Member } from "./members.ts";
import type { ApiKey, CreatedApiKey, NewApiKey } from "./schemas.ts";
import { apiKeys, type SCOPES } from "./tables.ts";

export type Scope = (typeof SCOPES)[number];
type KeyRow = typeof apiKeys.$inferSelect;
type Holder = Pick<Member, "id" | "organizationId">;

/** A new key and the statements that store it, so that it can join a larger batch. */
export function prepareKey(
  env: Env,
  member: Holder,
  input: NewApiKey,
  agent?: AgentRef,
): { created: CreatedApiKey; statements: Statement[] } {
  const key = `pb_${randomToken()}`;
  const row: KeyRow = {
    id: crypto.randomUUID(),
    organizationId: member.organizationId,
    memberId: member.id,
    name: input.name,
    prefix: key.slice(0, 9),
    hash: digest(key),
    scopes: [...new Set(input.scopes)],
    agentId: agent?.id ?? null,
    agentName: agent?.name ?? null,
    expiresAt: input.expiresAt ? new Date(input.expiresAt) : null,
    lastUsedAt: null,
    createdAt: new Date(),
  };
  if (row.expiresAt !== null && row.expiresAt <= row.createdAt) {
    throw invalidField("expiresAt", "must be in the future.");
  }
  const statements = [
    database(env).insert(apiKeys).values(row),
    audit(env, member, { action: "key.created", target: row }),
  ];
  return { created: { ...present(row), key }, statements };
}

export async function createKey(env: Env, member: Member, input: NewApiKey): Promise<CreatedApiKey> {
  const agent = await agentFor(env, member, input);
  const { created, statements } = prepareKey(env, member, input, agent);
  if ((await database(env).$count(apiKeys, heldBy(member))) >= limits.keysPerMember) {
    throw limitReached(`A member can hold ${limits.keysPerMember} keys. Revoke one first.`);
  }
  await commitIf(env, member.organizationId, agent ? [agent.stillExists] : [], statements);
  return created;
}

export async function listKeys(env: Env, member: Member): Promise<ApiKey[]> {
  const rows = await database(env).select().from(apiKeys).where(heldBy(member)).orderBy(desc(apiKeys.createdAt));
  return rows.map(present);
}

export async function revokeKey(env: Env, member: Member, id: string): Promise<void> {
  if ((await database(env).$count(apiKeys, and(heldBy(member), eq(apiKeys.id, id)))) === 0) throw notFound("API key");
  await revokeAnyKey(env, member, id);
}

/** Whoever in the actor's organization holds it, if anyone still does. */
export async function revokeAnyKey(env: Env, actor: Member, id: string): Promise<void> {
  const theKey = and(eq(apiKeys.organizationId, actor.organizationId), eq(apiKeys.id, id));
  await commitChange(env, actor.organizationId, [
    audit(env, actor, { action: "key.revoked", forEach: apiKeys, target: apiKeys, onlyIf: theKey }),
    database(env).delete(apiKeys).where(theKey),
  ]);
}

/** Statements for a `commitChange` that revoke these agents' keys, whoever holds them. */
export function revokeKeysOfAgents(env: Env, actor: Member, agentIds: string[]): Statement[] {
  const theirs = and(eq(apiKeys.organizationId, actor.organizationId), isAmong(apiKeys.agentId, agentIds));
  return [
    audit(env, actor, { action: "key.revoked", forEach: apiKeys, target: apiKeys, onlyIf: theirs }),
    database(env).delete(apiKeys).where(theirs),
  ];
}

export async function organizationOfKey(env: Env, hash: string): Promise<string | undefined> {
  const query = database(env).select({ id: apiKeys.organizationId }).from(apiKeys).where(eq(apiKeys.hash, hash));
  return (await query.get())?.id;
}

export async function recordKeyUse(env: Env, id: string, at: Date): Promise<void> {
  await database(env).update(apiKeys).set({ lastUsedAt: at }).where(eq(apiKeys.id, id));
}

async function agentFor(env: Env, member: Member, { agent: name, scopes }: NewApiKey): Promise<AgentRef | undefined> {
  if (name === undefined || name === null) return undefined;
  if (scopes.includes("manage")) {
    throw invalidField("scopes", `an agent's key cannot have "manage", with which it could widen its own boundary.`);
  }
  const agent = (await accountHooks.listAgents?.(env, member.organizationId))?.find((each) => each.name === name);
  if (agent === undefined) throw invalidField("agent", `there is no agent named ${JSON.stringify(name)}.`);
  return agent;
}

function heldBy(member: Holder): ReturnType<typeof and> {
  return and(eq(apiKeys.organizationId, member.organizationId), eq(apiKeys.memberId, member.id));
}

function present(row: KeyRow): ApiKey {
  return {
    id: row.id,
    name: row.name,
    prefix: row.prefix,
    scopes: row.scopes,
    agent: row.agentName,
    expiresAt: row.expiresAt?.toISOString() ?? null,
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
    createdAt: row.createdAt.toISOString(),
  };
}
