import { and, gt, isNull } from "drizzle-orm";
import { z } from "zod";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, tooFast } from "../platform/errors.ts";
import { isObject, type JsonObject, tryParseJson } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import { secondsAgo } from "../platform/time.ts";
import { loadProvider } from "./load-provider.ts";
import { oauthClients } from "./tables.ts";

const USED_FIELDS = ["client_name", "redirect_uris", "token_endpoint_auth_method", "grant_types", "jwks"];

const RedirectUris = z.array(z.string().max(limits.redirectUriLength)).min(1).max(limits.redirectUris);

/**
 * The part of a client's description that Patchbay acts on. The provider would refuse a client over the rest: a scope
 * that it does not know, an empty logo URL, or a loopback redirect beside `application_type: "web"`.
 */
export function usedMetadata(metadata: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(metadata).filter(([name, value]) => USED_FIELDS.includes(name) && value));
}

/** RFC 7591. Anyone may register, so size and rate are bounded, and `pruneClients` forgets those that go unused. */
export async function register(env: Env, text: string): Promise<Response> {
  const body = usedMetadata(parseMetadata(text));
  if (!RedirectUris.safeParse(body.redirect_uris).success) {
    const { redirectUris, redirectUriLength } = limits;
    const message = `redirect_uris: must list 1 to ${redirectUris} URIs of at most ${redirectUriLength} characters.`;
    throw new ApiError(400, "invalid_redirect_uri", message);
  }
  // Counted over all callers, since no header that names one can be trusted everywhere.
  const recent = and(isNull(oauthClients.approvedAt), gt(oauthClients.createdAt, secondsAgo(60)));
  if ((await database(env).$count(oauthClients, recent)) >= limits.registrationsPerMinute) {
    throw tooFast("Too many clients have registered in the last minute. Try again shortly.", 60);
  }
  return (await loadProvider()).askProvider(env, "register", { body });
}

function parseMetadata(text: string): JsonObject {
  const metadata = tryParseJson(text);
  if (isObject(metadata)) return metadata;
  throw new ApiError(400, "invalid_client_metadata", "The body must be a JSON object.");
}
