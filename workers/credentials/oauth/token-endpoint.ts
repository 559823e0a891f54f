import { generateRandomCodeVerifier, generateRandomState } from "oauth4webapi";
import { ApiError } from "../../platform/errors.ts";
import { retryAfterMs } from "../../platform/retry-after.ts";
import { askProvider, describeRefusal, type ProviderAnswer, type Sender } from "./provider-http.ts";

export type AuthMethod = "none" | "client_secret_basic" | "client_secret_post";
export type Client = { id: string; secret?: string; method: AuthMethod; origin: "entered" | "document" | "registered" };

/** Where and as whom a login's tokens are got. Fixed when it begins, so that every request agrees with the first. */
export type Terms = { tokenUrl: string; revocationUrl?: string; resource?: string; client: Client };

export type Tokens = {
  accessToken: string;
  refreshToken: string | undefined;
  /** When they were asked for, which errs on the safe side of their lifetimes. */
  issuedAt: number;
  accessSeconds: number | undefined;
  refreshSeconds: number | undefined;
};

export type TokenFailure = {
  /**
   * `refused`: the grant is dead. `bad_client`: the provider does not know the client or its secret. `unclear`: an
   * error that could be either that or a passing fault. `unavailable`: no verdict at all.
   */
  kind: "refused" | "bad_client" | "unclear" | "unavailable";
  /** A sentence. */
  reason: string;
  retryAfterSeconds?: number;
};

export type TokenOutcome = { tokens: Tokens } | { failure: TokenFailure };

/** RFC 6749's code, then GitHub's and Slack's, then OpenID Connect's for a grant that needs the person again. */
const REFUSED =
  /^(?:invalid_grant|bad_refresh_token|bad_verification_code|invalid_refresh_token|invalid_code|token_(?:revoked|expired)|(?:interaction|login|consent)_required)$/;
/** Keycloak answers a wrong secret with `unauthorized_client`. */
const BAD_CLIENT = /^(?:invalid_client(?:_id)?|unauthorized_client|incorrect_client_credentials|bad_client_secret)$/;
const PASSING =
  /^(?:temporarily_unavailable|server_error|slow_down|rate_?limited|(?:internal|fatal)_error|service_unavailable)$/;

const VERDICT_STATUSES = [200, 400, 401, 403];

/** Long, because giving up on an answer that rotates the refresh token loses the login. */
const REFRESH_SECONDS = 60;

/** Redeems a code. Metadata is often absent or wrong about how a secret is sent, so a refusal has the other way tried. */
export async function exchangeCode(
  sender: Sender,
  terms: Terms,
  proof: { code: string; code_verifier: string; redirect_uri: string },
): Promise<TokenOutcome & { terms: Terms }> {
  const parameters = { grant_type: "authorization_code", ...proof };
  const first = await requestTokens(sender, terms, parameters);
  if ("tokens" in first || first.failure.kind === "refused" || terms.client.secret === undefined)
    return { ...first, terms };

  const method = terms.client.method === "client_secret_post" ? "client_secret_basic" : "client_secret_post";
  const otherWay: Terms = { ...terms, client: { ...terms.client, method } };
  const second = await requestTokens(sender, otherWay, parameters);
  const tellsMore = "tokens" in second || (first.failure.kind === "bad_client" && second.failure.kind === "unclear");
  return tellsMore ? { ...second, terms: otherWay } : { ...first, terms };
}

/** Asks with a code that cannot be valid. A provider that knows the client complains of the code instead. */
export async function isUnknownClient(sender: Sender, terms: Terms, redirectUrl: string): Promise<boolean> {
  const proof = { code: generateRandomState(), code_verifier: generateRandomCodeVerifier(), redirect_uri: redirectUrl };
  const outcome = await exchangeCode(sender, terms, proof);
  return "failure" in outcome && outcome.failure.kind === "bad_client";
}

export function refreshTokens(sender: Sender, terms: Terms, refreshToken: string): Promise<TokenOutcome> {
  return requestTokens(sender, terms, { grant_type: "refresh_token", refresh_token: refreshToken }, REFRESH_SECONDS);
}

/** RFC 7009, as far as the provider goes along. Not all end the access token with the refresh token. */
export async function revokeTokens(sender: Sender, { revocationUrl, client }: Terms, tokens: Tokens): Promise<void> {
  const byHint = { refresh_token: tokens.refreshToken, access_token: tokens.accessToken };
  for (const [token_type_hint, token] of Object.entries(byHint)) {
    if (revocationUrl === undefined || token === undefined) continue;
    await postForm(sender, revocationUrl, client, { token, token_type_hint }).catch(() => undefined);
  }
}

/** Goes by the body, since some providers report failure with status 200. Any type of token is sent as Bearer. */
function judgeTokenAnswer(answer: ProviderAnswer, issuedAt: number, secrets: string[]): TokenOutcome {
  const { status, body, headers } = answer;
  const { access_token: accessToken, refresh_token: refreshToken } = body;
  if (status < 300 && typeof accessToken === "string" && /^[!-~]+$/.test(accessToken)) {
    const tokens = {
      accessToken,
      refreshToken: typeof refreshToken === "string" && refreshToken !== "" ? refreshToken : undefined,
      issuedAt,
      accessSeconds: seconds(body.expires_in),
      refreshSeconds: seconds(body.refresh_token_expires_in ?? body.refresh_expires_in),
    };
    return { tokens };
  }
  const reason = `The provider answered ${describeRefusal(answer, secrets)}.`;
  const wait = retryAfterMs(headers.get("retry-after"), Date.now());
  return { failure: { kind: kindOf(status, body.error), reason, retryAfterSeconds: wait && wait / 1000 } };
}

async function requestTokens(
  sender: Sender,
  terms: Terms,
  parameters: Record<string, string>,
  patience?: number,
): Promise<TokenOutcome> {
  const { tokenUrl, client, resource } = terms;
  const { code, code_verifier, refresh_token } = parameters;
  const secrets = [code, code_verifier, refresh_token, client.secret, basic(client)].filter(
    (each) => each !== undefined,
  );
  const issuedAt = Date.now();
  try {
    const answer = await postForm(sender, tokenUrl, client, { ...parameters, ...(resource && { resource }) }, patience);
    return judgeTokenAnswer(answer, issuedAt, secrets);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { failure: { kind: "unavailable", reason: error.message } };
  }
}

function postForm(
  sender: Sender,
  url: string,
  client: Client,
  parameters: Record<string, string>,
  seconds?: number,
): Promise<ProviderAnswer> {
  const form = new URLSearchParams(parameters);
  const headers: Record<string, string> = { "content-type": "application/x-www-form-urlencoded" };
  if (client.method === "client_secret_basic") headers.authorization = basic(client);
  else form.set("client_id", client.id);
  if (client.method === "client_secret_post") form.set("client_secret", client.secret ?? "");
  return askProvider(sender, url, { method: "POST", headers, body: form.toString(), seconds });
}

/** RFC 6749 section 2.3.1. */
function basic({ id, secret = "" }: Client): string {
  return `Basic ${btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`)}`;
}

/** An answer with no OAuth code, such as `{"error": "Not Found"}`, may well be a proxy's, and says nothing of the grant. */
function kindOf(status: number, code: unknown): TokenFailure["kind"] {
  if (typeof code !== "string" || status >= 500 || status === 429 || status === 408 || PASSING.test(code))
    return "unavailable";
  if (REFUSED.test(code)) return "refused";
  if (BAD_CLIENT.test(code)) return "bad_client";
  return VERDICT_STATUSES.includes(status) && /^[a-z_]+$/.test(code) ? "unclear" : "unavailable";
}

/** Some providers send numbers as strings, and 0 for "never". */
function seconds(value: unknown): number | undefined {
  const number = typeof value === "string" || typeof value === "number" ? Number(value) : 0;
  return Number.isFinite(number) && number > 0 ? number : undefined;
}
