import { LRUCache } from "lru-cache";
import * as oauth from "oauth4webapi";
import { readText } from "../../platform/body.ts";
import type { Env } from "../../platform/env.ts";
import { MEBIBYTE } from "../../platform/limits.ts";
import { outboundFetch } from "../../platform/outbound.ts";
import { guardUrl } from "../../platform/url-guard.ts";
import { SsoFailure } from "./failure.ts";
import type { Provider } from "./providers.ts";

export type Metadata = oauth.AuthorizationServer & { authorization_endpoint: string };
type Issuer = Pick<Provider, "issuer" | "inOperatorOrganization">;
type RequestOptions = {
  [oauth.allowInsecureRequests]: true;
  [oauth.customFetch](url: string, init: oauth.CustomFetchOptions<string, unknown>): Promise<Response>;
};

const TIMEOUT_MS = 10_000;
const MAX_ANSWER_BYTES = MEBIBYTE / 4;
const NEEDED_URLS = ["authorization_endpoint", "token_endpoint", "jwks_uri"] as const;

/** Anyone may start a sign-in, and must not be able to make Patchbay flood a provider. */
const discovered = new LRUCache<string, Metadata>({
  ttl: 300_000,
  // A timer would not outlive the request that set it.
  ttlResolution: 0,
  maxSize: 2 * MEBIBYTE,
  sizeCalculation: (metadata) => JSON.stringify(metadata).length,
});

/** Sends oauth4webapi's requests through the URL guard, which is also what decides whether `http:` will do. */
export function guarded(env: Env, { inOperatorOrganization }: Issuer): RequestOptions {
  return {
    [oauth.allowInsecureRequests]: true,
    async [oauth.customFetch](url, { method, headers, body }) {
      const refuse = (problem: string): Error =>
        new SsoFailure("provider_unreachable", `one of its endpoints ${problem}`);
      const destination = guardUrl(env, inOperatorOrganization, url, refuse);
      const init = { method, headers, body: body as URLSearchParams, signal: AbortSignal.timeout(TIMEOUT_MS) };
      const { response, text } = await outboundFetch(env, destination, init)
        .then(async (response) => ({ response, text: await readText(response, MAX_ANSWER_BYTES) }))
        .catch(() => {
          throw new SsoFailure("provider_unreachable", "it could not be reached.");
        });
      if (response.status >= 500) throw new SsoFailure("provider_unreachable", `it answered HTTP ${response.status}.`);
      if (text === undefined) throw new SsoFailure("invalid_answer", "its answer is too large.");
      return new Response(text || null, response);
    },
  };
}

export async function metadataOf(env: Env, provider: Issuer): Promise<Metadata> {
  return discovered.get(cacheKey(provider)) ?? discover(env, provider);
}

/** Reads the provider's configuration afresh. An `SsoFailure`'s message says what is wrong with it. */
export async function discover(env: Env, provider: Issuer): Promise<Metadata> {
  const issuer = new URL(provider.issuer);
  const response = await oauth.discoveryRequest(issuer, guarded(env, provider));
  const metadata = await oauth.processDiscoveryResponse(issuer, response).catch((error: unknown) => {
    throw new SsoFailure("invalid_answer", describeDiscoveryError(error, response));
  });
  for (const name of NEEDED_URLS) {
    const refuse = (problem: string): Error => new SsoFailure("invalid_answer", `its ${name} ${problem}`);
    guardUrl(env, provider.inOperatorOrganization, String(metadata[name]), refuse);
  }
  discovered.set(cacheKey(provider), metadata as Metadata);
  return metadata as Metadata;
}

function describeDiscoveryError(error: unknown, { status }: Response): string {
  if (status !== 200) return `its /.well-known/openid-configuration answered HTTP ${status}.`;
  if (error instanceof oauth.OperationProcessingError && error.code === oauth.JSON_ATTRIBUTE_COMPARISON) {
    const { body } = error.cause as { body: { issuer: string } };
    return `it calls itself ${body.issuer.slice(0, 200)}, and the two must be the same.`;
  }
  return "its /.well-known/openid-configuration is not an OpenID Connect configuration.";
}

function cacheKey({ issuer, inOperatorOrganization }: Issuer): string {
  return `${inOperatorOrganization} ${issuer}`;
}
