import { waitUntil } from "cloudflare:workers";
import { AsyncLocalStorage } from "node:async_hooks";
import { type OAuthOptions, oauthProvider } from "@better-auth/oauth-provider";
import { betterAuth } from "better-auth/minimal";
import type { Auth, BetterAuthOptions } from "better-auth/types";
import { loadAuth } from "../accounts/index.ts";
import { violates } from "../platform/database.ts";
import { digest } from "../platform/digest.ts";
import type { Env } from "../platform/env.ts";
import type { JsonObject } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import { GRANTED_SCOPES } from "./metadata.ts";
import { metadataDocuments } from "./metadata-documents.ts";
import { invalidGrant } from "./oauth-error.ts";
import { accessTokens, clientAssertions, oauthClients, oauthConsents, refreshTokens } from "./tables.ts";
import { tokenRules } from "./token-rules.ts";
import { newToken } from "./tokens.ts";

export { verifyOAuthQueryParams } from "@better-auth/oauth-provider";

const TABLES = {
  oauthClient: oauthClients,
  oauthConsent: oauthConsents,
  oauthAccessToken: accessTokens,
  oauthRefreshToken: refreshTokens,
  oauthClientAssertion: clientAssertions,
};

/** The provider asks what a consent belongs to through a callback that sees nothing of the request. */
const grantBeingMade = new AsyncLocalStorage<string | undefined>();
let ready: Auth | undefined;

function providerOptions(env: Env): OAuthOptions<string[]> {
  return {
    // The consent page sends the visitor to sign in, if need be.
    loginPage: "/consent",
    consentPage: "/consent",
    postLogin: { page: "/consent", shouldRedirect: () => false, consentReferenceId: () => grantBeingMade.getStore() },
    scopes: GRANTED_SCOPES,
    grantTypes: ["authorization_code", "refresh_token"],
    allowDynamicClientRegistration: true,
    allowUnauthenticatedClientRegistration: true,
    clientRegistrationDefaultApplicationType: "infer",
    extensions: [{ clientDiscovery: metadataDocuments(env) }],
    // Opaque tokens, because a JWT could not be revoked.
    disableJwtPlugin: true,
    storeTokens: { hash: (token) => digest(token) },
    generateOpaqueAccessToken: () => newToken("access"),
    generateRefreshToken: () => newToken("refresh"),
    codeExpiresIn: limits.consentSeconds,
    accessTokenExpiresIn: limits.accessTokenSeconds,
    refreshTokenExpiresIn: limits.refreshTokenSeconds,
  };
}

async function provider(env: Env): Promise<Auth> {
  if (ready !== undefined) return ready;
  const shared = (await loadAuth()).authOptions(env, TABLES);
  const oauth = oauthProvider(providerOptions(env));
  const instance = betterAuth<BetterAuthOptions>({
    ...shared,
    // This makes the issuer PUBLIC_URL itself, which is where clients of 2025-03-26 look for it.
    basePath: "/",
    plugins: [...(shared.plugins ?? []), oauth, tokenRules(env, oauth.options)],
    // The tables leave out what only OpenID Connect, DPoP and the provider's own list of resources would use.
    advanced: { ...shared.advanced, database: { ...shared.advanced?.database, validateSchema: false } },
    rateLimit: { enabled: false },
    // Or better-auth would log a failed query, parameters and all.
    onAPIError: { throw: true },
  });
  // Kept only once initialized: a promise left pending by an aborted request would hang every later one.
  await instance.$context;
  ready = instance;
  return instance;
}

type Question = {
  query?: URLSearchParams;
  body?: URLSearchParams | JsonObject;
  headers?: Record<string, string>;
  /** For a consent: the grant that its code and tokens will belong to. */
  grantId?: string;
};

/** The provider's handler is never mounted. It sees only requests that were made here, to these five routes. */
export async function askProvider(
  env: Env,
  route: "register" | "authorize" | "consent" | "token" | "revoke",
  { query, body, headers, grantId }: Question,
): Promise<Response> {
  const isForm = body instanceof URLSearchParams;
  const request = new Request(`${env.PUBLIC_URL}/oauth2/${route}?${query ?? ""}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { ...headers, "content-type": isForm ? "application/x-www-form-urlencoded" : "application/json" },
    body: isForm ? body : JSON.stringify(body),
  });
  const { handler } = await provider(env);
  const answering = grantBeingMade.run(grantId, () => handler(request));
  // It writes in several steps, and other requests may wait on its fetches, so it must outlive a caller who hangs up.
  waitUntil(answering.catch(() => undefined));
  return answering.catch((error) => {
    throw violates(error, "FOREIGN KEY") ? invalidGrant("The grant has been revoked.") : error;
  });
}
