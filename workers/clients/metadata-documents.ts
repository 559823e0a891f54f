import { createCimdClientDiscovery } from "@better-auth/cimd";
import type { ClientDiscovery } from "@better-auth/oauth-provider";
import { readText } from "../platform/body.ts";
import type { Env } from "../platform/env.ts";
import { asObject, parseJson } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import { outboundFetch } from "../platform/outbound.ts";
import { guardUrl } from "../platform/url-guard.ts";
import { usedMetadata } from "./registration.ts";

/** Clients whose id is the URL of a document that describes them. */
export function metadataDocuments(env: Env): ClientDiscovery {
  const discovery = createCimdClientDiscovery({
    fetchClientMetadataResource: (input, init) => fetchDocument(env, new Request(input).url, init),
    metadataProfile: "mcp-2026-07-28",
    // Or a document that may not be cached could not be read twice within a second, as one consent does.
    metadataFetchPolicy: { minimumFetchInterval: 0 },
  });
  return {
    ...discovery,
    async resolve(ctx, clientId, stored) {
      try {
        return await discovery.resolve(ctx, clientId, stored);
      } catch (error) {
        // A client that is refused a refresh signs its user out, which an outage of its maker's site must not cause.
        if (stored !== null && ctx.path !== "/oauth2/authorize") return stored;
        throw error;
      }
    },
  };
}

/** Fetches a client's document or its keys. Anyone can name the URL, so the guard is never lifted for it. */
async function fetchDocument(env: Env, url: string, init: RequestInit = {}): Promise<Response> {
  const destination = guardUrl(env, false, url, (problem) => new Error(`The URL ${problem}`));
  const response = await outboundFetch(env, destination, init);
  if (response.status !== 200) return response;

  const document = asObject(parseJson((await readText(response, limits.oauthBodyBytes)) ?? ""));
  const { client_id, jwks_uri, keys } = document;
  const headers = new Headers(response.headers);
  headers.delete("content-length");
  return Response.json({ ...usedMetadata(document), client_id, jwks_uri, keys }, { headers });
}
