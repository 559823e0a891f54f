import { and, eq, lte, ne, notExists, or } from "drizzle-orm";
import { database, type Statement } from "../platform/database.ts";
import { digest, randomToken } from "../platform/digest.ts";
import type { Env } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { loadAuth } from "./cookies.ts";
import type { SignIn } from "./sign-ins.ts";
import { members, sessions, ssoSignIns } from "./tables.ts";

/** What a person has just shown: their password, or the word of one organization's provider. */
type Proof = "password" | { organizationId: string; memberId: string };

/**
 * A new session and the statements that store it. It replaces the browser's `previous` one and, if that was the same
 * user's, keeps what it had proved, so that one browser can have several organizations open.
 */
export async function prepareSession(
  env: Env,
  userId: string,
  proof: Proof,
  previous: SignIn | undefined,
): Promise<{ cookie: string; statements: [Statement, ...Statement[]] }> {
  const db = database(env);
  const now = new Date();
  const token = randomToken();
  const kept = previous?.user.id === userId ? previous : undefined;
  const session = {
    id: crypto.randomUUID(),
    userId,
    token: digest(token),
    byPassword: proof === "password" || kept?.byPassword === true,
    expiresAt: new Date(now.getTime() + limits.sessionSeconds * 1000),
    createdAt: now,
    updatedAt: now,
  };

  const statements: [Statement, ...Statement[]] = [
    db.delete(sessions).where(and(eq(sessions.userId, userId), lte(sessions.expiresAt, now))),
    db.insert(sessions).values(session),
  ];
  if (kept) {
    statements.push(
      db.update(ssoSignIns).set({ sessionId: session.id }).where(eq(ssoSignIns.sessionId, kept.sessionId)),
    );
  }
  if (previous) statements.push(db.delete(sessions).where(eq(sessions.id, previous.sessionId)));
  if (proof !== "password") {
    const expiresAt = new Date(now.getTime() + limits.ssoSessionSeconds * 1000);
    statements.push(
      db
        .insert(ssoSignIns)
        .values({ ...proof, sessionId: session.id, expiresAt })
        .onConflictDoUpdate({ target: [ssoSignIns.sessionId, ssoSignIns.organizationId], set: { expiresAt } }),
    );
  }
  return { cookie: await (await loadAuth()).sessionCookie(env, token), statements };
}

/** Signs the browser in as a user who has just given or chosen their password. Returns the `Set-Cookie` value. */
export async function startSession(env: Env, userId: string, previous?: SignIn): Promise<string> {
  const { cookie, statements } = await prepareSession(env, userId, "password", previous);
  await database(env).batch(statements);
  return cookie;
}

/**
 * Statements that end all of a user's sessions or, for someone who leaves `organizationId`, those that open no other
 * organization. They may come before or after the deletion of the membership, which closes it to the rest.
 */
export function endSignIns(env: Env, userId: string, organizationId?: string): Statement[] {
  const db = database(env);
  if (organizationId === undefined) return [db.delete(sessions).where(eq(sessions.userId, userId))];

  const otherMemberships = db
    .select({ id: members.id })
    .from(members)
    .where(and(eq(members.userId, userId), ne(members.organizationId, organizationId)));
  const otherProviders = db
    .select({ id: ssoSignIns.memberId })
    .from(ssoSignIns)
    .where(and(eq(ssoSignIns.sessionId, sessions.id), ne(ssoSignIns.organizationId, organizationId)));
  const opensNoOther = or(notExists(otherMemberships), and(eq(sessions.byPassword, false), notExists(otherProviders)));
  return [db.delete(sessions).where(and(eq(sessions.userId, userId), opensNoOther))];
}
