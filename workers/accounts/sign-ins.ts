import { and, asc, eq, gt } from "drizzle-orm";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { loadAuth } from "./cookies.ts";
import { type Member, memberColumns } from "./members.ts";
import type { Session } from "./schemas.ts";
import { requireActive } from "./standing.ts";
import { members, organizations, sessions, ssoProviders, ssoSignIns, users } from "./tables.ts";

type Membership = Member & { organizationName: string };

/** A browser's session, and what it opens. */
export type SignIn = {
  sessionId: string;
  user: Session["user"];
  byPassword: boolean;
  /** Oldest first. A session that only providers vouch for does not even learn of the user's other organizations. */
  memberships: (Membership & { needsSso: boolean })[];
  /** The `Set-Cookie` values that extend the session, if that was asked for and due. */
  cookies: string[];
};

export const userColumns = { id: users.id, name: users.name, email: users.email, ssoOnly: users.ssoOnly };

/** The one place that decides what a cookie opens. */
export async function readSignIn(env: Env, headers: Headers, { extend = false } = {}): Promise<SignIn | undefined> {
  if (!headers.has("cookie")) return undefined;
  const { sessionId, cookies } = await (await loadAuth()).readSession(env, headers, extend);
  if (sessionId === undefined) return undefined;

  const vouchedFor = and(
    eq(ssoSignIns.sessionId, sessions.id),
    eq(ssoSignIns.memberId, members.id),
    gt(ssoSignIns.expiresAt, new Date()),
  );
  const rows = await database(env)
    .select({
      user: userColumns,
      byPassword: sessions.byPassword,
      member: { ...memberColumns, organizationName: organizations.name },
      ssoRequired: ssoProviders.required,
      vouchedUntil: ssoSignIns.expiresAt,
    })
    .from(sessions)
    .innerJoin(users, eq(users.id, sessions.userId))
    .leftJoin(members, eq(members.userId, users.id))
    .leftJoin(organizations, eq(organizations.id, members.organizationId))
    .leftJoin(ssoProviders, eq(ssoProviders.organizationId, members.organizationId))
    .leftJoin(ssoSignIns, vouchedFor)
    .where(eq(sessions.id, sessionId))
    .orderBy(asc(members.createdAt), asc(members.id));

  const known = rows.filter(({ byPassword, vouchedUntil }) => byPassword || vouchedUntil !== null);
  if (known[0] === undefined) return undefined;
  const memberships = known
    .filter(({ member }) => member.id !== null)
    .map((row) => ({ ...(row.member as Membership), needsSso: row.ssoRequired === true && row.vouchedUntil === null }));
  return { sessionId, user: known[0].user, byPassword: known[0].byPassword, memberships, cookies };
}

/** The membership in the organization named or, when none is, the oldest that the session opens. */
export function admit({ memberships, byPassword }: SignIn, organizationId: string | undefined): Member {
  const named = memberships.filter((each) => organizationId === undefined || each.organizationId === organizationId);
  const opened = named.filter(({ needsSso }) => !needsSso);
  const member = opened.find(({ suspensionReason }) => suspensionReason === null) ?? opened[0];
  if (member !== undefined) {
    requireActive(member);
    return member;
  }
  if (named.length > 0) {
    throw new ApiError(403, "sso_required", "This organization requires its single sign-on. Sign in through it.");
  }
  if (byPassword) throw new ApiError(403, "not_a_member", "You are not a member of this organization.");
  throw new ApiError(403, "sign_in_required", "You signed in through another organization, which opens only that one.");
}

/** Undefined when nobody is signed in. Throws a 403 when the session does not open the organization. */
export async function memberOfCookie(
  env: Env,
  headers: Headers,
  organizationId: string | undefined,
): Promise<Member | undefined> {
  const signIn = await readSignIn(env, headers);
  return signIn && admit(signIn, organizationId);
}

/** For what reaches beyond one organization, which neither a key nor an organization's provider may do. */
export function requirePasswordSignIn(signIn: SignIn | undefined, act: string): SignIn {
  if (signIn?.byPassword) return signIn;
  throw new ApiError(403, "password_required", `Sign in to the dashboard with your password to ${act}.`);
}
