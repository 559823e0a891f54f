import { and, desc, eq, exists, gt, type SQL, sql } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import { type Actor, audit, type Change } from "../activity/index.ts";
import { database, isAmong, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { limitReached, notFound } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { commitChange, commitIf } from "../platform/revisions.ts";
import { describeClient, describeRedirect } from "./descriptions.ts";
import { endpointOfAgent } from "./endpoints.ts";
import type { ConnectedClient } from "./schemas.ts";
import { type Grant, grants, oauthClients, refreshTokens } from "./tables.ts";

type Terms = Pick<Grant, "clientId" | "endpoint" | "serverId" | "redirectUri">;

/** Returns the grant's id. */
export async function createGrant(env: Env, member: Member, terms: Terms, conditions: SQL[] = []): Promise<string> {
  const db = database(env);
  const { grantsPerMember } = limits;
  if ((await db.$count(grants, eq(grants.memberId, member.id))) >= grantsPerMember) {
    throw limitReached(`A member can connect ${grantsPerMember} clients. Revoke one first.`);
  }
  const { organizationId, id: memberId } = member;
  const grant = { ...terms, id: crypto.randomUUID(), organizationId, memberId, createdAt: new Date() };
  await commitIf(env, organizationId, conditions, [
    db.insert(grants).values(grant),
    db.update(oauthClients).set({ approvedAt: grant.createdAt }).where(eq(oauthClients.clientId, terms.clientId)),
    auditGrants(env, member, "client.authorized", eq(grants.id, grant.id)),
  ]);
  return grant.id;
}

/** Holds for a grant whose client has redeemed its code, and has not stayed away for too long since. */
export function isConnected(env: Env): SQL {
  const usable = and(eq(refreshTokens.referenceId, grants.id), gt(refreshTokens.expiresAt, new Date()));
  return exists(database(env).select({ id: refreshTokens.id }).from(refreshTokens).where(usable));
}

export async function listGrants(env: Env, member: Member): Promise<ConnectedClient[]> {
  const rows = await database(env)
    .select({ grant: grants, name: oauthClients.name })
    .from(grants)
    .innerJoin(oauthClients, eq(oauthClients.clientId, grants.clientId))
    .where(and(eq(grants.memberId, member.id), isConnected(env)))
    .orderBy(desc(grants.createdAt));
  return rows.map(({ grant, name }) => ({
    id: grant.id,
    ...describeClient({ clientId: grant.clientId, name }),
    endpoint: grant.endpoint,
    redirect: describeRedirect(grant.redirectUri),
    createdAt: grant.createdAt.toISOString(),
    lastUsedAt: grant.lastUsedAt?.toISOString() ?? null,
  }));
}

export async function revokeGrant(env: Env, member: Member, id: string): Promise<void> {
  const grant = await findGrant(env, id);
  if (grant?.memberId !== member.id) throw notFound("connected client");
  await endGrant(env, grant, member);
}

export function findGrant(env: Env, id: string): Promise<Grant | undefined> {
  return database(env).select().from(grants).where(eq(grants.id, id)).get();
}

/** Without an actor it is Patchbay's doing, as when a token seems stolen. */
export async function endGrant(
  env: Env,
  { id, organizationId }: Grant,
  actor: Actor = { organizationId },
): Promise<void> {
  await commitChange(env, organizationId, [
    auditGrants(env, actor, "client.revoked", eq(grants.id, id)),
    database(env).delete(grants).where(eq(grants.id, id)),
  ]);
}

/** Goes before `endGrants`. */
export function auditEndedGrants(env: Env, actor: Actor, memberId: string): Statement {
  return auditGrants(env, actor, "client.revoked", eq(grants.memberId, memberId));
}

/** Statements for a `commitChange` that end all of a member's grants, and their tokens with them. */
export function endGrants(env: Env, memberId: string): Statement[] {
  return [database(env).delete(grants).where(eq(grants.memberId, memberId))];
}

/** As `endGrants`, for every member's grants of these agents' endpoints, and with the audit events. */
export function endGrantsOfAgents(env: Env, actor: Actor, agentNames: string[]): Statement[] {
  const endpoints = agentNames.map(endpointOfAgent);
  const theirs = sql`${eq(grants.organizationId, actor.organizationId)} and ${isAmong(grants.endpoint, endpoints)}`;
  return [auditGrants(env, actor, "client.revoked", theirs), database(env).delete(grants).where(theirs)];
}

export async function recordGrantUse(env: Env, id: string, at: Date): Promise<void> {
  await database(env).update(grants).set({ lastUsedAt: at }).where(eq(grants.id, id));
}

function auditGrants(env: Env, actor: Actor, action: Change["action"], onlyIf: SQL): Statement {
  const name = sql`(select substr(coalesce(${oauthClients.name}, ${oauthClients.clientId}), 1, ${limits.clientNameLength})
    from ${oauthClients} where ${oauthClients.clientId} = ${grants.clientId})`;
  return audit(env, actor, { action, forEach: grants, target: { id: grants.id, name }, onlyIf });
}
