import { getOAuthProviderApi, type OAuthOptions, type OAuthTokenResponse } from "@better-auth/oauth-provider";
import type { AuthContext, BetterAuthPlugin } from "better-auth";
import { createAuthMiddleware } from "better-auth/api";
import { and, eq, isNull } from "drizzle-orm";
import { readStanding, requireActive } from "../accounts/index.ts";
import { database } from "../platform/database.ts";
import { digest } from "../platform/digest.ts";
import type { Env } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { countRequest } from "../platform/request-rate.ts";
import { secondsAgo } from "../platform/time.ts";
import { endGrant, findGrant } from "./grants.ts";
import { GRANTED_SCOPES } from "./metadata.ts";
import { invalidGrant } from "./oauth-error.ts";
import { type Grant, refreshTokens } from "./tables.ts";
import { findAccessToken, findRefreshToken, isAccessToken } from "./tokens.ts";

type Exchange = {
  env: Env;
  form: Record<string, string | undefined>;
  store: AuthContext["internalAdapter"];
  provider: ReturnType<typeof getOAuthProviderApi>;
};

/**
 * Runs ahead of the provider's token routes, which know nothing of grants. Refreshing and revoking are answered here,
 * with the provider's client authentication and token issuing. Its own rotation refuses the loser of two refreshes at
 * once, and answers a replay by ending every grant that the user has given the client, in all organizations.
 */
export function tokenRules(env: Env, options: OAuthOptions<string[]>): BetterAuthPlugin {
  const handler = createAuthMiddleware(async (ctx) => {
    const provider = getOAuthProviderApi(ctx, options, "refresh_token");
    const exchange: Exchange = { env, form: ctx.body ?? {}, store: ctx.context.internalAdapter, provider };
    if (ctx.path === "/oauth2/revoke") return revoke(exchange);
    return exchange.form.grant_type === "refresh_token" ? refresh(exchange) : checkCode(exchange);
  });
  const paths = ["/oauth2/token", "/oauth2/revoke"];
  return { id: "grants", hooks: { before: [{ matcher: ({ path = "" }) => paths.includes(path), handler }] } };
}

/** Returns nothing, so that the provider goes on to check the client and PKCE, and to redeem the code. */
async function checkCode({ env, form, store }: Exchange): Promise<undefined> {
  if (form.code === undefined) return;
  const pending = await store.findVerificationValue(digest(form.code));
  if (pending === null) {
    // A code that comes twice has been stolen (RFC 6749, section 4.1.2).
    const issued = await findRefreshToken(env, "authorizationCodeId", form.code);
    if (issued !== undefined) await endGrant(env, issued.grant);
    throw invalidGrant("The code is not valid. It works once, within ten minutes.");
  }
  const grant = await findGrant(env, JSON.parse(pending.value).referenceId);
  if (grant === undefined) throw invalidGrant("The grant has been revoked.");
  requireEndpoint(grant, form);
  requireActive(await readStanding(env, grant.organizationId));
}

/** Each use within the grace period gets a pair of its own, so two processes that shared a token both stay in. */
async function refresh({ env, form, store, provider }: Exchange): Promise<OAuthTokenResponse> {
  const { client } = await provider.authenticateClient({ requireCredentials: false });
  const found = await findRefreshToken(env, "token", required(form, "refresh_token"));
  const user = found && (await store.findUserById(found.row.userId));
  if (!found || !user || found.grant.clientId !== client.clientId || found.row.expiresAt <= new Date()) {
    throw invalidGrant("The refresh token is not valid. It may have expired or been revoked.");
  }
  const { grant, row } = found;
  if (row.rotatedAt !== null && row.rotatedAt < secondsAgo(limits.refreshGraceSeconds)) {
    await endGrant(env, grant);
    throw invalidGrant("The refresh token was used before, so it may have been stolen. Its grant has been ended.");
  }
  requireEndpoint(grant, form);
  countRequest(env, grant.id);
  requireActive(await readStanding(env, grant.organizationId));

  const lineage = { referenceId: grant.id, authorizationCodeId: row.authorizationCodeId ?? undefined };
  const tokens = await provider.issueTokens({ client, user, scopes: GRANTED_SCOPES, ...lineage });
  // Spent last, so that a failure on the way leaves the client with a token that works.
  const unspent = and(eq(refreshTokens.id, row.id), isNull(refreshTokens.rotatedAt));
  await database(env).update(refreshTokens).set({ rotatedAt: new Date() }).where(unspent);
  return tokens;
}

/** Either kind of token ends its whole grant. One that is unknown is no error (RFC 7009, sections 2.1 and 2.2). */
async function revoke({ env, form, provider }: Exchange): Promise<Record<string, never>> {
  const { clientId } = await provider.authenticateClient({ requireCredentials: false });
  const token = required(form, "token");
  const found = await (isAccessToken(token) ? findAccessToken(env, token) : findRefreshToken(env, "token", token));
  if (found?.grant.clientId === clientId) {
    const { memberId: id, organizationId } = found.grant;
    await endGrant(env, found.grant, { id, organizationId });
  }
  return {};
}

function requireEndpoint(grant: Grant, { endpoint = grant.endpoint }: Exchange["form"]): void {
  if (endpoint === grant.endpoint) return;
  throw new ApiError(400, "invalid_target", `resource: the grant is for ${grant.endpoint}, not for ${endpoint}.`);
}

function required(form: Exchange["form"], name: string): string {
  const value = form[name];
  if (value === undefined) throw new ApiError(400, "invalid_request", `${name}: is missing.`);
  return value;
}
