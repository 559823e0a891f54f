import type { Env } from "../platform/env.ts";
import { ownOrigins } from "../platform/origin.ts";

export const ALL_SERVERS = "/mcp";
export const RESOURCE_METADATA = "/.well-known/oauth-protected-resource";
export const SCOPE = "mcp";

const ENDPOINT = /^(\/mcp(?:\/(?:servers|agents)\/[a-z0-9_-]{1,64})?)\/?$/;

/** The one spelling of the MCP endpoint that a path leads to, if it leads to one. */
export function endpointOfPath(pathname: string): string | undefined {
  return ENDPOINT.exec(pathname)?.[1];
}

export function endpointOfServer(name: string): string {
  return `${ALL_SERVERS}/servers/${name}`;
}

export function endpointOfAgent(name: string): string {
  return `${ALL_SERVERS}/agents/${name}`;
}

/**
 * The endpoint that a request's `resource` parameters name (RFC 8707), whatever their query. It is `null` if they
 * name none, or Patchbay as a whole, and undefined if they name something else or more than one.
 */
export function endpointOfResources(env: Pick<Env, "PUBLIC_URL">, resources: string[]): string | null | undefined {
  const named = resources.filter(Boolean).map((resource) => {
    const url = URL.parse(resource);
    if (url === null || url.hash !== "" || !ownOrigins(env).includes(url.origin)) return undefined;
    return url.pathname === "/" ? null : endpointOfPath(url.pathname);
  });
  if (named.length === 0) return null;
  return named.every((each) => each === named[0]) ? named[0] : undefined;
}

/** Clients compare metadata with the URL that they were given, which may spell a loopback host another way. */
export function originAsGiven(env: Pick<Env, "PUBLIC_URL">, { origin }: URL): string {
  return ownOrigins(env).includes(origin) ? origin : env.PUBLIC_URL;
}

/** The `WWW-Authenticate` header from which a client finds its way to signing in (RFC 9728, section 5.1). */
export function challenge(env: Pick<Env, "PUBLIC_URL">, url: URL, wasRefused: boolean): string {
  const metadata = `${originAsGiven(env, url)}${RESOURCE_METADATA}${url.pathname}${url.search}`;
  const error = wasRefused ? 'error="invalid_token", ' : "";
  return `Bearer ${error}resource_metadata="${metadata.replace(/["\\]/g, encodeURIComponent)}", scope="${SCOPE}"`;
}
