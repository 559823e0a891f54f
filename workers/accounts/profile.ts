import { and, eq, ne } from "drizzle-orm";
import { audit, type Change } from "../activity/index.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, notFound } from "../platform/errors.ts";
import { raiseRevision } from "../platform/revisions.ts";
import type { Member } from "./members.ts";
import { isOperator } from "./roles.ts";
import type { PasswordChange, Profile, Session } from "./schemas.ts";
import { requirePasswordSignIn, type SignIn, userColumns } from "./sign-ins.ts";
import { organizations, sessions, users } from "./tables.ts";
import { checkPassword, preparePassword } from "./users.ts";

export function describeSignIn({ user, byPassword, memberships }: SignIn): Session {
  const organizations = memberships.map(({ organizationId, organizationName, role, needsSso, suspensionReason }) => ({
    id: organizationId,
    name: organizationName,
    role,
    needsSso,
    isSuspended: suspensionReason !== null,
  }));
  return { user, byPassword, organizations };
}

export async function readProfile(env: Env, member: Member, signIn: SignIn | undefined): Promise<Profile> {
  const session = signIn ? describeSignIn(signIn) : await describeKeyHolder(env, member);
  const current = session.organizations.find(({ id }) => id === member.organizationId);
  if (current === undefined) throw notFound("member");
  return {
    ...session,
    member: { id: member.id, role: member.role },
    isOperator: isOperator(member),
    organization: { id: current.id, name: current.name },
    publicUrl: env.PUBLIC_URL,
  };
}

async function describeKeyHolder(env: Env, { userId, organizationId, role }: Member): Promise<Session> {
  const found = await database(env)
    .select({ user: userColumns, name: organizations.name })
    .from(users)
    .innerJoin(organizations, eq(organizations.id, organizationId))
    .where(eq(users.id, userId))
    .get();
  if (found === undefined) throw notFound("member");
  const organization = { id: organizationId, name: found.name, role, needsSso: false, isSuspended: false };
  return { user: found.user, byPassword: false, organizations: [organization] };
}

export async function renameUser(env: Env, signIn: SignIn | undefined, name: string): Promise<void> {
  // A user without a password exists in one organization only, so its provider's word is enough.
  const { user, memberships } = signIn?.user.ssoOnly ? signIn : requirePasswordSignIn(signIn, "change your name");
  if (name === user.name) return;
  const db = database(env);
  await db.batch([
    db.update(users).set({ name, updatedAt: new Date() }).where(eq(users.id, user.id)),
    ...auditEverywhere(env, memberships, name, { action: "member.updated", fields: ["name"] }),
    // The call log takes the name from the snapshot.
    ...memberships.map(({ organizationId }) => raiseRevision(env, organizationId)),
  ]);
}

export async function changePassword(env: Env, signIn: SignIn | undefined, change: PasswordChange): Promise<void> {
  const { user, sessionId, memberships } = requirePasswordSignIn(signIn, "change it");
  await checkPassword(env, { email: user.email, password: change.currentPassword }, sessionId).catch((error) => {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
    throw new ApiError(403, "wrong_password", "This is not your current password.", "currentPassword");
  });
  const db = database(env);
  await db.batch([
    db.delete(sessions).where(and(eq(sessions.userId, user.id), ne(sessions.id, sessionId))),
    ...(await preparePassword(env, user.id, change.newPassword)),
    ...auditEverywhere(env, memberships, user.name, { action: "member.password_changed" }),
  ]);
}

/** A user's account counts in each of their organizations. */
function auditEverywhere(env: Env, memberships: Member[], name: string, change: Omit<Change, "target">): Statement[] {
  return memberships.map((member) => audit(env, member, { ...change, target: { id: member.id, name } }));
}
