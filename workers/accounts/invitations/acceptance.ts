import { eq } from "drizzle-orm";
import { database, violates } from "../../platform/database.ts";
import { digest } from "../../platform/digest.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, invalidField } from "../../platform/errors.ts";
import { requireOwnOrigin } from "../../platform/origin.ts";
import { commitChange } from "../../platform/revisions.ts";
import { countAttempt } from "../attempts.ts";
import { prepareMember } from "../members.ts";
import { type Acceptance, type InvitationDetails, NewPassword } from "../schemas.ts";
import { prepareSession } from "../sessions.ts";
import type { Arrival } from "../setup.ts";
import { readSignIn, type SignIn } from "../sign-ins.ts";
import { invitations, organizations, ssoProviders } from "../tables.ts";
import { checkPassword, findPasswordUser, prepareUser } from "../users.ts";
import { dropInvitationsTo, liveInvitations, ofLiveInvitations } from "./invitations.ts";

export function invalidInvitation(): ApiError {
  const message = "This invitation has been used, has expired or was revoked. Ask an admin for a new link.";
  return new ApiError(403, "invalid_invitation", message, "token");
}

export async function describeInvitation(env: Env, token: string): Promise<InvitationDetails> {
  const [found] = await liveInvitations(env, eq(invitations.hash, digest(token)));
  if (found === undefined) {
    await countAttempt(env, "invitation");
    throw invalidInvitation();
  }
  const [[organization], user] = await Promise.all([
    database(env)
      .select({ name: organizations.name, ssoRequired: ssoProviders.required })
      .from(organizations)
      .leftJoin(ssoProviders, eq(ssoProviders.organizationId, organizations.id))
      .where(eq(organizations.id, found.organizationId)),
    findPasswordUser(env, found.invitation.email),
  ]);
  if (organization === undefined) throw invalidInvitation();
  const offered = organization.ssoRequired === null ? "none" : "offered";
  return {
    ...found.invitation,
    organization: { id: found.organizationId, name: organization.name },
    existingUser: user !== undefined,
    sso: organization.ssoRequired ? "required" : offered,
  };
}

/** Trades an invitation for a membership. If it is no longer live when the batch runs, the role is null and all fails. */
export function prepareRedemption(
  env: Env,
  { id, email, organizationId }: { id: string; email: string; organizationId: string },
  userId: string,
  keyName?: string,
): ReturnType<typeof prepareMember> {
  const role = ofLiveInvitations(env, "role", eq(invitations.id, id));
  const member = prepareMember(env, { organizationId, userId, role }, keyName);
  return { ...member, statements: [...member.statements, dropInvitationsTo(env, organizationId, email)] };
}

/** Says why a batch with a redemption in it was refused. */
function redemptionError(error: unknown): unknown {
  if (violates(error, "NOT NULL", "members.role")) return invalidInvitation();
  if (violates(error, "UNIQUE", "members.user_id")) {
    return new ApiError(409, "already_a_member", "You are already a member of this organization.");
  }
  if (violates(error, "UNIQUE", "users.email")) {
    return new ApiError(409, "email_taken", "An account with this address has just been created. Sign in with it.");
  }
  return error;
}

export async function acceptInvitation(env: Env, request: Request, input: Acceptance): Promise<Arrival> {
  const invitation = await describeInvitation(env, input.token);
  const organizationId = invitation.organization.id;
  if (invitation.sso === "required") {
    throw new ApiError(403, "sso_required", "This organization requires its single sign-on. Open the link to use it.");
  }
  const signIn = await readSignIn(env, request.headers);
  const user = invitation.existingUser
    ? { id: await proveExistingUser(env, request, invitation.email, input, signIn), statements: [] }
    : await prepareNewUser(env, invitation.email, input);
  const keyName = input.createApiKey ? "Invitation" : undefined;
  const member = prepareRedemption(env, { ...invitation, organizationId }, user.id, keyName);
  // Other tabs, and scripts, go on using a session that is already this user's.
  const staysSignedIn = signIn?.byPassword && signIn.user.id === user.id;
  const session = staysSignedIn ? undefined : await prepareSession(env, user.id, "password", signIn);

  const statements = [...user.statements, ...member.statements, ...(session?.statements ?? [])];
  await commitChange(env, organizationId, statements).catch((error: unknown) => {
    throw redemptionError(error);
  });
  return { joined: { organizationId, apiKey: member.apiKey }, cookies: session ? [session.cookie] : [] };
}

/** Anyone can invite any address, so holding the link proves nothing about an account that exists. */
async function proveExistingUser(
  env: Env,
  request: Request,
  email: string,
  { password }: Acceptance,
  signIn: SignIn | undefined,
): Promise<string> {
  if (signIn?.byPassword && signIn.user.email === email && (password === undefined || request.headers.has("origin"))) {
    requireOwnOrigin(env, request);
    return signIn.user.id;
  }
  if (password !== undefined) return checkPassword(env, { email, password });
  throw new ApiError(401, "unauthenticated", `${email} has an account. Sign in with it, or send its password.`);
}

function prepareNewUser(env: Env, email: string, { name, password }: Acceptance): ReturnType<typeof prepareUser> {
  if (name === undefined) throw invalidField("name", "is needed for a new account.");
  const problem = NewPassword.safeParse(password ?? "").error?.issues[0]?.message;
  if (problem !== undefined) throw invalidField("password", problem);
  return prepareUser(env, { name, email, password });
}
