import { allServers, type KeyAccess, type KnownServer, mayUse, serverNamed, verifyMcpCaller } from "../access/index.ts";
import { standInFor } from "../calls/index.ts";
import {
  type Catalog,
  type Entry,
  findOwn,
  findQualified,
  loadCatalog,
  type NamedKind,
  splitName,
  splitUri,
} from "../catalog/index.ts";
import type { Runtime } from "../platform/env.ts";
import { ApiError, notFound } from "../platform/errors.ts";

/** What one request can reach. With `only`, that is one server under its own names; without, all under qualified ones. */
export type Endpoint = { runtime: Runtime; access: KeyAccess; only: KnownServer | undefined };

const PATH = /^\/mcp(?:\/servers\/([^/]+))?\/?$/;

export async function openEndpoint(runtime: Runtime, request: Request, pathname: string): Promise<Endpoint> {
  const access = await verifyMcpCaller(runtime, request, pathname);
  const match = PATH.exec(pathname);
  if (match === null) throw notFound("MCP endpoint");
  const name = match[1];
  if (name === undefined) return { runtime, access, only: undefined };

  const only = serverNamed(access, name);
  if (only === undefined || !mayUse(access.member, only)) {
    throw new ApiError(404, "not_found", "There is no such server, or it is switched off.");
  }
  return { runtime, access, only };
}

export function serversOf({ access, only }: Endpoint): KnownServer[] {
  return only ? [only] : allServers(access).filter((server) => mayUse(access.member, server));
}

export function serverMeantBy({ access, only }: Endpoint, name: string): KnownServer | undefined {
  return only ?? serverNamed(access, splitName(name)?.serverName ?? "");
}

/** What the caller may not use is not found, exactly as if it did not exist. */
export async function resolveName(
  endpoint: Endpoint,
  kind: NamedKind,
  name: string,
): Promise<{ server: KnownServer; catalog: Catalog; entry: Entry } | undefined> {
  const { runtime, access, only } = endpoint;
  const server = serverMeantBy(endpoint, name);
  if (server === undefined) return undefined;
  const catalog = await loadCatalog(runtime.env, server);
  const entry =
    (only ? findOwn(catalog, kind, name) : findQualified(catalog, kind, name)) ?? standInFor(server, kind, name);
  return entry !== undefined && mayUse(access.member, server, kind, entry) ? { server, catalog, entry } : undefined;
}

/** The catalog is not asked: a resource that a template or a link leads to is in no list. */
export function resolveUri({ access, only }: Endpoint, uri: string): { server: KnownServer; uri: string } | undefined {
  if (only) return { server: only, uri };
  const parts = splitUri(uri);
  const server = parts && serverNamed(access, parts.serverName);
  return parts && server && mayUse(access.member, server) ? { server, uri: parts.uri } : undefined;
}
