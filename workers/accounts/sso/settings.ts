import { and, eq } from "drizzle-orm";
import { audit, CHANGED_A_ROW, changedFields } from "../../activity/index.ts";
import { database, type Statement } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, invalidField } from "../../platform/errors.ts";
import { commitChange } from "../../platform/revisions.ts";
import { seal } from "../../platform/sealing.ts";
import { guardUrl } from "../../platform/url-guard.ts";
import type { Member } from "../members.ts";
import { requireAdmin, requireRank } from "../roles.ts";
import { requirePasswordSignIn, type SignIn } from "../sign-ins.ts";
import { members, ssoIdentities, ssoProviders, ssoSignIns, users } from "../tables.ts";
import { discover } from "./discovery.ts";
import { SsoFailure } from "./failure.ts";
import { findProvider, identitiesAt, isLinked, redirectUrl, requireProvider, secretContext } from "./providers.ts";
import type { SsoChange, SsoSettings } from "./schemas.ts";

export async function readSsoSettings(env: Env, member: Member): Promise<SsoSettings> {
  requireAdmin(member, "see the settings of single sign-on");
  const db = database(env);
  const { organizationId } = member;
  const found = await findProvider(env, organizationId);
  const provider = found && {
    issuer: found.issuer,
    clientId: found.clientId,
    hasClientSecret: found.sealedClientSecret !== null,
    required: found.required,
    autoJoin: found.autoJoin,
    domains: found.domains,
  };
  return {
    redirectUrl: redirectUrl(env, organizationId),
    signInUrl: `${env.PUBLIC_URL}/sign-in?organization=${organizationId}`,
    provider: provider ?? null,
    members: await db.$count(members, eq(members.organizationId, organizationId)),
    linkedMembers: found ? await db.$count(ssoIdentities, identitiesAt(found)) : 0,
  };
}

export async function changeSsoSettings(env: Env, member: Member, change: SsoChange): Promise<SsoSettings> {
  requireAdmin(member, "change single sign-on");
  const { organizationId } = member;
  const current = await findProvider(env, organizationId);
  const { clientSecret, issuer: givenIssuer = current?.issuer, clientId = current?.clientId } = change;
  if (givenIssuer === undefined) throw invalidField("issuer", "is needed to set up single sign-on.");
  if (clientId === undefined) throw invalidField("clientId", "is needed to set up single sign-on.");
  if (givenIssuer !== current?.issuer || clientId !== current.clientId || clientSecret !== undefined) {
    // Whoever chooses the provider can sign in as anyone who links to it, an owner included.
    requireRank(member, "owner", "choose the provider, since it decides who can sign in as whom");
  }

  const issuer = givenIssuer === current?.issuer ? givenIssuer : await verifyIssuer(env, member, givenIssuer);
  const isNewIssuer = issuer !== current?.issuer;
  if (isNewIssuer) await requireWayBackIn(env, organizationId);
  const key = { organizationId, issuer };
  if (change.required && (isNewIssuer || !current?.required) && !(await isLinked(env, key, member.id))) {
    const message = "Link your own account first. That shows that the provider works, before everyone depends on it.";
    throw new ApiError(409, "link_first", message, "required");
  }

  // Only what was given is written, so an admin's change never undoes an owner's at the same moment.
  const secret = clientSecret && (await seal(env, secretContext(key), clientSecret));
  const sealedClientSecret = isNewIssuer ? (secret ?? null) : secret;
  const set = {
    issuer: isNewIssuer ? issuer : undefined,
    clientId: clientId === current?.clientId ? undefined : clientId,
    sealedClientSecret,
    enteredBy: sealedClientSecret && member.id,
    required: isNewIssuer ? (change.required ?? false) : change.required,
    autoJoin: isNewIssuer ? (change.autoJoin ?? false) : change.autoJoin,
    domains: change.domains && [...new Set(change.domains)],
    updatedAt: new Date(),
  };
  const db = database(env);
  const blank = {
    ...key,
    clientId,
    required: false,
    autoJoin: false,
    domains: [],
    createdAt: set.updatedAt,
    updatedAt: set.updatedAt,
  };
  const { required, autoJoin, domains } = set;
  const fields = [
    ...changedFields(current ?? blank, { issuer, clientId, required, autoJoin, domains }),
    ...(sealedClientSecret !== undefined && (sealedClientSecret || current?.sealedClientSecret)
      ? ["clientSecret"]
      : []),
  ];
  const action = current ? "sso.updated" : "sso.created";
  const event = audit(env, member, { action, target: ssoTarget(organizationId), fields, onlyIf: CHANGED_A_ROW });
  await commitChange(env, organizationId, [
    ...(isNewIssuer
      ? [db.insert(ssoProviders).values(blank).onConflictDoNothing(), endVouching(env, organizationId)]
      : []),
    db.update(ssoProviders).set(set).where(eq(ssoProviders.organizationId, organizationId)),
    ...(current && fields.length === 0 ? [] : [event]),
  ]);
  return readSsoSettings(env, member);
}

/** Identities stay, so that setting up the same issuer again lets its people back in. */
export async function removeSso(env: Env, member: Member): Promise<void> {
  requireRank(member, "owner", "remove single sign-on");
  const { organizationId } = await requireProvider(env, member.organizationId);
  await requireWayBackIn(env, organizationId);
  await commitChange(env, organizationId, [
    database(env).delete(ssoProviders).where(eq(ssoProviders.organizationId, organizationId)),
    audit(env, member, { action: "sso.deleted", target: ssoTarget(organizationId), onlyIf: CHANGED_A_ROW }),
    endVouching(env, organizationId),
  ]);
}

/** The one thing that a password does where single sign-on is required: an owner's way in when the provider fails. */
export async function liftRequirement(env: Env, signIn: SignIn | undefined, organizationId: string): Promise<void> {
  const { memberships } = requirePasswordSignIn(signIn, "lift the requirement");
  const member = memberships.find((each) => each.organizationId === organizationId);
  requireRank(member, "owner", "lift the requirement of single sign-on");
  const lift = database(env)
    .update(ssoProviders)
    .set({ required: false, updatedAt: new Date() })
    .where(and(eq(ssoProviders.organizationId, organizationId), eq(ssoProviders.required, true)));
  const change = { target: ssoTarget(organizationId), fields: ["required"], onlyIf: CHANGED_A_ROW };
  await commitChange(env, organizationId, [lift, audit(env, member, { ...change, action: "sso.updated" })]);
}

/** What audit events call an organization's provider. */
export function ssoTarget(organizationId: string): { id: string; name: string } {
  return { id: organizationId, name: "Single sign-on" };
}

async function requireWayBackIn(env: Env, organizationId: string): Promise<void> {
  const owner = await database(env)
    .select({ id: members.id })
    .from(members)
    .innerJoin(users, eq(users.id, members.userId))
    .where(and(eq(members.organizationId, organizationId), eq(members.role, "owner"), eq(users.ssoOnly, false)))
    .get();
  if (owner !== undefined) return;
  const message =
    "No owner has a password, so this would lock them all out. First make an owner of someone who has one.";
  throw new ApiError(409, "would_lock_out", message);
}

/** Returns the issuer as the provider spells it. */
async function verifyIssuer(env: Env, { inOperatorOrganization }: Member, given: string): Promise<string> {
  if (!/^https?:\/\/[^?#]+$/i.test(given)) {
    throw invalidField("issuer", "must be a URL with no query, such as https://login.example.com.");
  }
  const issuer = given.replace(/\/\.well-known\/openid-configuration$/, "");
  guardUrl(env, inOperatorOrganization, issuer, (problem) => invalidField("issuer", problem));
  try {
    return (await discover(env, { issuer, inOperatorOrganization })).issuer;
  } catch (error) {
    throw error instanceof SsoFailure ? invalidField("issuer", error.message) : error;
  }
}

function endVouching(env: Env, organizationId: string): Statement {
  return database(env).delete(ssoSignIns).where(eq(ssoSignIns.organizationId, organizationId));
}
