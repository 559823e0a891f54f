import type { Context } from "hono";
import { database, violates } from "../../platform/database.ts";
import { ApiError } from "../../platform/errors.ts";
import { commitChange } from "../../platform/revisions.ts";
import type { RouteEnv } from "../../platform/routing.ts";
import { setCookies } from "../cookies.ts";
import { describeInvitation, invalidInvitation } from "../invitations/acceptance.ts";
import { safeNext } from "../next-path.ts";
import { prepareSession } from "../sessions.ts";
import { readSignIn, requirePasswordSignIn } from "../sign-ins.ts";
import { admitAssertion } from "./admission.ts";
import { type Attempt, isOpen, keepAttempt, spendAttempt, takeAttempt } from "./attempt.ts";
import { SsoFailure } from "./failure.ts";
import { authorizationUrl, newChallenge, readAssertion } from "./oidc.ts";
import { findProvider, requireProvider } from "./providers.ts";
import type { SsoStart } from "./schemas.ts";

/** Returns the provider's page to send the browser to. */
export async function startSso(c: Context<RouteEnv>, input: SsoStart): Promise<string> {
  const { env } = c;
  const provider = await requireProvider(env, input.organizationId);
  const linking = input.link ? requirePasswordSignIn(await readSignIn(env, c.req.raw.headers), "link it") : undefined;
  const invitation = input.invitation === undefined ? undefined : await describeInvitation(env, input.invitation);
  if (invitation && invitation.organization.id !== provider.organizationId) throw invalidInvitation();

  const challenge = newChallenge();
  const url = await authorizationUrl(env, provider, challenge).catch((error: unknown) => {
    if (!(error instanceof SsoFailure)) throw error;
    throw new ApiError(409, "provider_unavailable", `The organization's provider cannot be used: ${error.message}`);
  });
  await keepAttempt(c, provider.organizationId, {
    ...challenge,
    issuer: provider.issuer,
    next: safeNext(input.next),
    linkingSessionId: linking?.sessionId,
    invitationId: invitation?.id,
  });
  return url;
}

/** Answers the provider's redirect. Returns the page to go on to, which for a failure is one that explains it. */
export async function finishSso(c: Context<RouteEnv>, organizationId: string): Promise<string> {
  const attempt = await takeAttempt(c, organizationId);
  try {
    if (attempt === undefined || !(await isOpen(c.env, attempt))) throw new SsoFailure("expired");
    const isNew = await signInFrom(c, organizationId, attempt);
    // A client's authorization or a server's login is waiting, and goes before the welcome.
    const isWaitedFor = attempt.next !== "/" && !attempt.next.startsWith("/o/");
    if (isNew && !isWaitedFor) return `/o/${organizationId}/welcome`;
    return attempt.next === "/" ? `/o/${organizationId}` : attempt.next;
  } catch (error) {
    if (!(error instanceof SsoFailure)) throw error;
    const search = { reason: error.code, organization: organizationId, next: attempt?.next ?? "/" };
    return `/sign-in/failed?${new URLSearchParams(search)}`;
  }
}

/** Returns whether the person has just become a member. */
async function signInFrom(c: Context<RouteEnv>, organizationId: string, attempt: Attempt): Promise<boolean> {
  const { env } = c;
  const [provider, previous] = await Promise.all([
    findProvider(env, organizationId),
    readSignIn(env, c.req.raw.headers),
  ]);
  const linking = attempt.linkingSessionId === undefined ? undefined : previous;
  if (provider?.issuer !== attempt.issuer || linking?.sessionId !== attempt.linkingSessionId) {
    throw new SsoFailure("expired");
  }

  const assertion = await readAssertion(env, provider, attempt, new URL(c.req.url));
  const admission = await admitAssertion(env, provider, assertion, { linking, invitationId: attempt.invitationId });
  const session = await prepareSession(
    env,
    admission.userId,
    { organizationId, memberId: admission.memberId },
    previous,
  );
  const [spend, ...rest] = [...spendAttempt(env, attempt), ...admission.statements, ...session.statements];
  try {
    await (admission.isNew
      ? commitChange(env, organizationId, [spend, ...rest])
      : database(env).batch([spend, ...rest]));
  } catch (error) {
    if (violates(error, "NOT NULL", "members.role")) throw new SsoFailure("invalid_invitation");
    // Another request has used the state or the identity, or removed the member, since they were read.
    throw violates(error, "UNIQUE") || violates(error, "FOREIGN KEY") ? new SsoFailure("expired") : error;
  }
  setCookies(c, [session.cookie]);
  return admission.isNew;
}
