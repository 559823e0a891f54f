import { and, eq } from "drizzle-orm";
import { audit, nameOfMember } from "../../activity/index.ts";
import { database, type Statement } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { prepareRedemption } from "../invitations/acceptance.ts";
import { dropInvitationsTo, liveInvitations } from "../invitations/invitations.ts";
import { hasMemberWithAddress, prepareMember } from "../members.ts";
import type { Invitation } from "../schemas.ts";
import type { SignIn } from "../sign-ins.ts";
import { invitations, members, ssoIdentities } from "../tables.ts";
import { prepareUser } from "../users.ts";
import { SsoFailure } from "./failure.ts";
import type { Assertion } from "./oidc.ts";
import { identitiesAt, isLinked, type Provider } from "./providers.ts";

/** The member that an assertion leads to, and the statements that make it so. */
export type Admission = { userId: string; memberId: string; isNew: boolean; statements: Statement[] };

/** What the person brought along: a password sign-in that they asked to link, and an invitation. */
type Brought = { linking: SignIn | undefined; invitationId: string | undefined };

/** An organization's provider can assert anything, so an assertion reaches an existing user only if they ask for it. */
export async function admitAssertion(
  env: Env,
  provider: Provider,
  assertion: Assertion,
  brought: Brought,
): Promise<Admission> {
  const db = database(env);
  const { organizationId, issuer } = provider;
  const { subject } = assertion;
  const known = await db
    .select({ userId: members.userId, memberId: members.id })
    .from(ssoIdentities)
    .innerJoin(members, eq(members.id, ssoIdentities.memberId))
    .where(and(identitiesAt(provider), eq(ssoIdentities.subject, subject)))
    .get();
  if (known !== undefined) {
    if (brought.linking && brought.linking.user.id !== known.userId) throw new SsoFailure("identity_taken");
    if (brought.invitationId !== undefined) throw new SsoFailure("already_a_member");
    return { ...known, isNew: false, statements: [] };
  }

  const admission = await admitNewIdentity(env, provider, assertion, brought);
  const { memberId: id } = admission;
  const identity = { organizationId, issuer, subject, memberId: id, createdAt: new Date() };
  const event = audit(
    env,
    { id, organizationId },
    { action: "member.sso_linked", target: { id, name: nameOfMember(id) } },
  );
  return { ...admission, statements: [...admission.statements, db.insert(ssoIdentities).values(identity), event] };
}

async function admitNewIdentity(
  env: Env,
  provider: Provider,
  assertion: Assertion,
  { linking, invitationId }: Brought,
): Promise<Admission> {
  const { organizationId } = provider;
  const membership = linking?.memberships.find((each) => each.organizationId === organizationId);
  if (membership !== undefined) {
    if (await isLinked(env, provider, membership.id)) throw new SsoFailure("other_identity");
    return { userId: membership.userId, memberId: membership.id, isNew: false, statements: [] };
  }

  const invitation = invitationId === undefined ? undefined : await findInvitation(env, invitationId);
  if (linking !== undefined && linking.user.email !== invitation?.email) throw new SsoFailure("not_invited");
  const email = invitation?.email ?? assertion.email;
  // Most likely a member who has not linked yet. A second membership would split their records and take the identity.
  if (email !== undefined && (await hasMemberWithAddress(env, organizationId, email))) {
    throw new SsoFailure("link_first");
  }
  if (invitation === undefined && !provider.autoJoin) throw new SsoFailure("not_invited");
  if (email === undefined) throw new SsoFailure("no_email");
  if (invitation === undefined && !isInDomains(provider, assertion)) throw new SsoFailure("wrong_domain");

  const name = assertion.name ?? email.slice(0, email.indexOf("@")).slice(0, 100);
  const user = linking ? { id: linking.user.id, statements: [] } : await prepareUser(env, { name, email });
  const member = invitation
    ? prepareRedemption(env, { ...invitation, organizationId }, user.id)
    : prepareMember(env, { organizationId, userId: user.id, role: "member" });
  const unused = invitation ? [] : [dropInvitationsTo(env, organizationId, email)];
  const statements = [...user.statements, ...member.statements, ...unused];
  return { userId: user.id, memberId: member.id, isNew: true, statements };
}

async function findInvitation(env: Env, id: string): Promise<Invitation> {
  const [found] = await liveInvitations(env, eq(invitations.id, id));
  if (found === undefined) throw new SsoFailure("invalid_invitation");
  return found.invitation;
}

function isInDomains({ domains }: Provider, { email, emailUnverified }: Assertion): boolean {
  return domains.length === 0 || (!emailUnverified && domains.some((domain) => email?.endsWith(`@${domain}`)));
}
