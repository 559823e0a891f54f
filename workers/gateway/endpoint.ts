import {
  isOutdated,
  type KeyAccess,
  type KnownServer,
  mayUse,
  serverNamed,
  type ToolSource,
  verifyMcpCaller,
} from "../access/index.ts";
import { lookUpQualified, standInFor } from "../calls/index.ts";
import { type Entry, findOwn, loadCatalog, type NamedKind, splitUri } from "../catalog/index.ts";
import type { Runtime } from "../platform/env.ts";
import { ApiError, notFound } from "../platform/errors.ts";
import { type ToolMode, toolModeOf } from "./deferred/mode.ts";
import { logCallToClosedEndpoint } from "./denials.ts";

/** What one request can reach. With `only`, that is one server under its own names; without, all under qualified ones. */
export type Endpoint = { runtime: Runtime; access: KeyAccess; only: KnownServer | undefined; toolMode?: ToolMode };

const PATH = /^\/mcp(?:\/servers\/([^/]+)|\/agents\/([^/]+))?\/?$/;

export async function openEndpoint(runtime: Runtime, request: Request, pathname: string): Promise<Endpoint> {
  const access = await verifyMcpCaller(runtime, request, pathname);
  const match = PATH.exec(pathname);
  if (match === null) throw notFound("MCP endpoint");
  const [, name, agentName] = match;
  const toolMode = toolModeOf(request);
  if (agentName !== undefined) {
    const mayBeNew = !access.snapshot.agents.has(agentName);
    if (mayBeNew && (await isOutdated(runtime.env, access.snapshot))) return openEndpoint(runtime, request, pathname);
    return { runtime, access: asAgent(access, agentName), only: undefined, toolMode };
  }
  if (name === undefined) return { runtime, access, only: undefined, toolMode };

  const only = serverNamed(access, name);
  if (only === undefined || !mayUse(access, only)) {
    if (await isOutdated(runtime.env, access.snapshot)) return openEndpoint(runtime, request, pathname);
    await logCallToClosedEndpoint(runtime, access, request, { name, server: only });
    throw new ApiError(404, "not_found", "There is no such server, or it is switched off.");
  }
  return { runtime, access, only, toolMode };
}

/** The endpoint as it is now, for a request that has waited. */
export function reopen({ runtime }: Endpoint, request: Request): Promise<Endpoint> {
  return openEndpoint(runtime, request, new URL(request.url).pathname);
}

/** The endpoint with what other isolates have just changed. A client keeps a list until it hears of the next change. */
export async function upToDate(endpoint: Endpoint, request: Request): Promise<Endpoint> {
  return (await isOutdated(endpoint.runtime.env, endpoint.access.snapshot)) ? reopen(endpoint, request) : endpoint;
}

/** Differs once a server has been replaced or moved, or has another login. */
export function connectionOf(server: KnownServer | undefined): string {
  return `${server?.id} ${server?.row.connectionVersion} ${server?.login?.id}`;
}

function asAgent(access: KeyAccess, name: string): KeyAccess {
  if (access.agent !== undefined && access.agent.name !== name) {
    throw new ApiError(403, "other_agent", `This key is bound to the agent "${access.agent.name}".`);
  }
  const agent = access.snapshot.agents.get(name);
  if (agent === undefined) throw notFound("agent");
  return { ...access, agent };
}

/** Whether the caller may use what is found is still to be decided. */
export async function lookUpName(
  { runtime, access, only }: Endpoint,
  kind: NamedKind,
  name: string,
): Promise<{ server?: ToolSource; entry?: Entry }> {
  if (only === undefined) return lookUpQualified(runtime.env, access, kind, name);
  const listed = findOwn(await loadCatalog(runtime.env, only), kind, name);
  return { server: only, entry: listed ?? standInFor(only, kind, name) };
}

/** As `lookUpName`. The catalog is not asked: a resource that a template or a link leads to is in no list. */
export function lookUpUri(
  { access, only }: Endpoint,
  uri: string,
): { serverName?: string; server?: KnownServer; uri: string } {
  if (only) return { serverName: only.name, server: only, uri };
  const parts = splitUri(uri);
  return parts ? { ...parts, server: serverNamed(access, parts.serverName) } : { uri };
}
