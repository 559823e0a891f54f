import { and, desc, eq, gt, lt, notInArray } from "drizzle-orm";
import { calculatePKCECodeChallenge, generateRandomCodeVerifier, generateRandomState } from "oauth4webapi";
import type { Member } from "../../accounts/index.ts";
import { database } from "../../platform/database.ts";
import { digest } from "../../platform/digest.ts";
import type { Env } from "../../platform/env.ts";
import { fullStop } from "../../platform/quoting.ts";
import { seal, unseal } from "../../platform/sealing.ts";
import { DAY_MS, MINUTE_MS } from "../../platform/time.ts";
import type { OAuthSettings, ServerRow } from "../../servers/tables.ts";
import { CLIENT_SECRET_FIELD } from "../fields.ts";
import { redirectUrlOf } from "../logins/links.ts";
import { loginContext, loginsOf } from "../logins/logins.ts";
import { type Credentials, openCredentials } from "../opened.ts";
import { openSecret } from "../secrets.ts";
import { loginAttempts } from "../tables.ts";
import { type Discovered, discover } from "./discovery.ts";
import { stringsIn } from "./protected-resource.ts";
import { checkProviderUrl, describeRefusal, loginFailure } from "./provider-http.ts";
import { clientFor, forgetRegistration } from "./registration.ts";
import { exchangeCode, type Terms, type Tokens } from "./token-endpoint.ts";

/** What is remembered while the member is away at the provider. */
export type Attempt = {
  connectionVersion: number;
  terms: Terms;
  scopes: string[];
  verifier: string;
  authority: string;
  issuer: string | undefined;
  promisesIssuer: boolean;
  returnTo: string | undefined;
};

type Beginning = Omit<Credentials, "login"> & {
  server: ServerRow;
  settings: OAuthSettings;
  returnTo: string | undefined;
};

const ATTEMPT_MS = 15 * MINUTE_MS;
const OPEN_ATTEMPTS = 10;
const OFFLINE = "offline_access";

/** Begins an authorization code flow with PKCE, and returns the address to send the member to. */
export async function beginAuthorization(env: Env, member: Member, beginning: Beginning): Promise<string> {
  const { server, settings, secrets, returnTo } = beginning;
  const sender = { env, inOperatorOrganization: member.inOperatorOrganization };
  const db = database(env);
  const theirs = and(eq(loginAttempts.serverId, server.id), eq(loginAttempts.memberId, member.id));

  const { headers } = await openCredentials(env, server, beginning, member.inOperatorOrganization);
  const target = { url: server.url ?? "", transport: server.type === "sse" ? "sse" : "http", headers } as const;
  const discovered = await discover(sender, target, settings);
  const { provider, authority } = discovered;
  for (const url of [provider.authorizationUrl, provider.tokenUrl]) checkProviderUrl(sender, url);
  const secret = secrets.find(({ field }) => field === CLIENT_SECRET_FIELD);
  const client = await clientFor(sender, {
    server,
    provider,
    authority,
    clientSecret: secret && (await openSecret(env, secret)),
    lastAttemptWasAbandoned: (await db.$count(loginAttempts, theirs)) > 0,
  });

  const [earlier] = await loginsOf(env, member, server.id);
  const stepUp = earlier?.missingScopes.length ? [...earlier.scopes, ...earlier.missingScopes] : [];
  const resource = settings.resource === false ? undefined : (settings.resource ?? discovered.resource);
  const attempt: Attempt = {
    connectionVersion: server.connectionVersion,
    terms: {
      tokenUrl: provider.tokenUrl,
      revocationUrl: settings.revocationUrl ?? provider.revocationUrl,
      resource,
      client,
    },
    scopes: scopesFor(settings, discovered, stepUp),
    verifier: generateRandomCodeVerifier(),
    authority,
    issuer: provider.issuer,
    promisesIssuer: provider.metadata.authorization_response_iss_parameter_supported === true,
    returnTo,
  };

  const state = generateRandomState();
  const place = {
    organizationId: member.organizationId,
    serverId: server.id,
    memberId: member.id,
    stateHash: digest(state),
  };
  const sealed = await seal(env, loginContext({ ...place, id: place.stateHash }, "attempt"), JSON.stringify(attempt));
  const newest = db
    .select({ hash: loginAttempts.stateHash })
    .from(loginAttempts)
    .where(theirs)
    .orderBy(desc(loginAttempts.expiresAt))
    .limit(OPEN_ATTEMPTS);
  await db.batch([
    db.insert(loginAttempts).values({ ...place, sealed, expiresAt: new Date(Date.now() + ATTEMPT_MS) }),
    db.delete(loginAttempts).where(and(theirs, notInArray(loginAttempts.stateHash, newest))),
  ]);

  const url = new URL(provider.authorizationUrl);
  const parameters = {
    // OpenID Connect Core, section 11: without this, `offline_access` is ignored.
    prompt: attempt.scopes.includes(OFFLINE) && !url.searchParams.has("prompt") ? "consent" : "",
    ...settings.authorizationParams,
    response_type: "code",
    client_id: client.id,
    redirect_uri: redirectUrlOf(env, server),
    state,
    code_challenge: await calculatePKCECodeChallenge(attempt.verifier),
    code_challenge_method: "S256",
    scope: attempt.scopes.join(" "),
    resource,
  };
  for (const [name, value] of Object.entries(parameters)) if (value) url.searchParams.set(name, value);
  return url.href;
}

/** Takes the attempt out, so that its state works once. It is found only for the member and the server that it is for. */
export async function claimAttempt(
  env: Env,
  member: Member,
  serverId: string,
  state: string,
): Promise<Attempt | undefined> {
  const [row] = await database(env)
    .delete(loginAttempts)
    .where(
      and(
        eq(loginAttempts.stateHash, digest(state)),
        eq(loginAttempts.memberId, member.id),
        eq(loginAttempts.serverId, serverId),
        gt(loginAttempts.expiresAt, new Date()),
      ),
    )
    .returning();
  return row && JSON.parse(await unseal(env, loginContext({ ...row, id: row.stateHash }, "attempt"), row.sealed));
}

/** Judges the provider's answer, and redeems its code. */
export async function finishAuthorization(
  env: Env,
  member: Member,
  { server, attempt, answer }: { server: ServerRow; attempt: Attempt; answer: Record<string, string | undefined> },
): Promise<{ terms: Terms; tokens: Tokens }> {
  const { iss, code, error } = answer;
  // RFC 9207. It comes first, since an answer from the wrong issuer must not even be shown.
  if (iss === undefined ? attempt.promisesIssuer : attempt.issuer !== undefined && iss !== attempt.issuer) {
    throw loginFailure(
      "The answer did not come from the provider at which the login began: its issuer is wrong or missing.",
    );
  }
  if (error !== undefined) {
    const advice =
      error === "access_denied" ? " If you did not decline it yourself, ask the provider's admin for access." : "";
    throw loginFailure(
      `The provider refused the login: ${fullStop(describeRefusal({ status: 400, body: answer }, []))}${advice}`,
    );
  }
  if (!code) throw loginFailure("The provider's answer holds no code.");

  const sender = { env, inOperatorOrganization: member.inOperatorOrganization };
  const proof = { code, code_verifier: attempt.verifier, redirect_uri: redirectUrlOf(env, server) };
  const outcome = await exchangeCode(sender, attempt.terms, proof);
  if ("tokens" in outcome) return outcome;
  const isBadClient = outcome.failure.kind === "bad_client";
  const isEntered = attempt.terms.client.origin === "entered";
  if (isBadClient && !isEntered) await forgetRegistration(env, server.id);
  const remedy = isBadClient && isEntered ? " Check the client ID and secret in the server's settings." : "";
  throw loginFailure(`The login's code could not be redeemed. ${outcome.failure.reason}${remedy}`);
}

/** Kept a day past their end, as evidence that a member never came back. */
export async function pruneAttempts(env: Env): Promise<void> {
  await database(env)
    .delete(loginAttempts)
    .where(lt(loginAttempts.expiresAt, new Date(Date.now() - DAY_MS)));
}

function scopesFor(settings: OAuthSettings, { scopes, provider }: Discovered, stepUp: string[]): string[] {
  const wanted = new Set([...(settings.scopes.length > 0 ? settings.scopes : scopes), ...stepUp]);
  // Alone it would replace the provider's default scopes. Scopes that the owner entered are taken as they are.
  const mayAdd = wanted.size > 0 && settings.scopes.length === 0;
  if (mayAdd && stringsIn(provider.metadata.scopes_supported).includes(OFFLINE)) wanted.add(OFFLINE);
  return [...wanted];
}
