import { and, eq, ne, type SQL, sql } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { type Actor, audit, nameOfMember } from "../../activity/index.ts";
import { notify } from "../../notifications/index.ts";
import { database, type Statement } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { nudge } from "../../platform/live-updates.ts";
import { commitChange } from "../../platform/revisions.ts";
import { type SealContext, seal, unseal } from "../../platform/sealing.ts";
import { servers } from "../../servers/tables.ts";
import { CLIENT_SECRET_FIELD } from "../fields.ts";
import { type LoginRow, loginAttempts, logins, retiredLogins, serverSecrets } from "../tables.ts";
import { expiredNotice, findLiveLogin } from "./notices.ts";

export type LoginRef = Pick<LoginRow, "id" | "organizationId">;
type Whose = { organizationId: string } | { memberId: string; serverId?: string } | { serverId: string };

const MOST_SCOPES = 100;
const SERVER_NAME = sql`(select ${servers.name} from ${servers} where ${servers.id} = ${logins.serverId})`;
/** A login's events are filed under its server. */
const EACH_LOGIN = {
  forEach: logins,
  target: { id: logins.serverId, name: sql`${nameOfMember(logins.memberId)} || ' at ' || ${SERVER_NAME}` },
};

export function newLogin(member: Member, serverId: string): LoginRow {
  return {
    id: crypto.randomUUID(),
    organizationId: member.organizationId,
    serverId,
    memberId: member.id,
    state: "signed_in",
    sealedKey: null,
    scopes: [],
    missingScopes: [],
    problem: null,
    signedInAt: new Date(),
    dueAt: null,
  };
}

export function loginsOf(env: Env, member: Member, serverId?: string): Promise<LoginRow[]> {
  return database(env)
    .select()
    .from(logins)
    .where(belongsTo(logins, { memberId: member.id, serverId }));
}

/** The earlier login is not revoked: many providers would end the new one with it. A repeat fails as not unique. */
export function replaceLogin(env: Env, login: LoginRow): Statement[] {
  const { memberId, serverId } = login;
  return [
    ...retire(env, { memberId, serverId }, false, ne(logins.id, login.id)),
    database(env).insert(logins).values(login),
  ];
}

/** Ends logins, and attempts under way. After the batch, `emptyRetiredVaults` revokes and deletes their tokens. */
export function retireLogins(env: Env, whose: Whose): Statement[] {
  return [...retire(env, whose, true), database(env).delete(loginAttempts).where(belongsTo(loginAttempts, whose))];
}

/** Goes before `retireLogins`, where logins end by another's act. */
export function auditEndedLogins(env: Env, actor: Actor, whose: Whose): Statement {
  const onlyIf = and(belongsTo(logins, whose), ne(logins.state, "signed_out"));
  return audit(env, actor, { ...EACH_LOGIN, action: "login.ended", onlyIf });
}

export async function markExpired(env: Env, { id, organizationId }: LoginRef, problem: string): Promise<void> {
  const login = await findLiveLogin(env, id);
  if (login === undefined) return;
  const isLive = and(eq(logins.id, id), eq(logins.state, "signed_in"));
  await commitChange(env, organizationId, [
    audit(env, { organizationId }, { ...EACH_LOGIN, action: "login.expired", onlyIf: isLive }),
    database(env).update(logins).set({ state: "expired", problem, dueAt: null }).where(isLive),
    ...notify(env, expiredNotice(env, login, problem)),
  ]);
  await Promise.all([nudge(env, organizationId, "notifications"), nudge(env, organizationId, "servers")]);
}

/** Keeps the reason for the member's Connections page. A login that they already have stays as it is. */
export async function noteProblem(env: Env, member: Member, serverId: string, problem: string): Promise<void> {
  await database(env)
    .insert(logins)
    .values({ ...newLogin(member, serverId), state: "signed_out", signedInAt: null, problem })
    .onConflictDoUpdate({ target: [logins.serverId, logins.memberId], set: { problem } });
}

/** Notes scopes for the next consent. False if all were asked for already, so that asking again would only loop. */
export async function noteMissingScopes(env: Env, { id }: LoginRef, demanded: string[]): Promise<boolean> {
  const db = database(env);
  const login = await db.select().from(logins).where(eq(logins.id, id)).get();
  const lacking = demanded.filter((scope) => !login?.scopes.includes(scope));
  if (login === undefined || lacking.length === 0) return false;
  const missingScopes = [...new Set([...lacking, ...login.missingScopes])].slice(0, MOST_SCOPES);
  await db.update(logins).set({ missingScopes }).where(eq(logins.id, id));
  return true;
}

export function sealPersonalKey(env: Env, login: LoginRef, apiKey: string): Promise<string> {
  return seal(env, loginContext(login, "personalKey"), apiKey);
}

export function openPersonalKey(env: Env, login: LoginRef, sealedKey: string): Promise<string> {
  return unseal(env, loginContext(login, "personalKey"), sealedKey);
}

export function loginContext({ id, organizationId }: LoginRef, field: string): SealContext {
  return { purpose: "login", organizationId, recordId: id, field };
}

function retire(env: Env, whose: Whose, revoke: boolean, only?: SQL): Statement[] {
  const db = database(env);
  const which = and(belongsTo(logins, whose), only);
  const withVaults = db
    .select({
      id: logins.id,
      revoke: sql<boolean>`${Number(revoke)}`.as("revoke"),
      sealedClientSecret: serverSecrets.sealed,
    })
    .from(logins)
    .leftJoin(
      serverSecrets,
      and(eq(serverSecrets.serverId, logins.serverId), eq(serverSecrets.field, CLIENT_SECRET_FIELD)),
    )
    .where(and(which, sql`${logins.dueAt} is not null`));
  return [db.insert(retiredLogins).select(withVaults), db.delete(logins).where(which)];
}

function belongsTo(table: typeof logins | typeof loginAttempts, whose: Whose): SQL | undefined {
  if ("organizationId" in whose) return eq(table.organizationId, whose.organizationId);
  const ofServer = whose.serverId === undefined ? undefined : eq(table.serverId, whose.serverId);
  return "memberId" in whose ? and(eq(table.memberId, whose.memberId), ofServer) : eq(table.serverId, whose.serverId);
}
