import type { KnownServer } from "../access/index.ts";
import { type Entry, type NamedKind, splitName, wireName } from "../catalog/index.ts";
import type { Runtime } from "../platform/env.ts";
import { takesLogins } from "../servers/index.ts";
import { type Connection, inspect, type Reply, upstreamHooks } from "../upstream/index.ts";

/** Stands in for a server's tools until the member's login has listed them, so that the server is not silently empty. */
export const LOGIN_TOOL = "patchbay_login";

export function awaitsLogin(server: KnownServer): boolean {
  return takesLogins(server.row) && server.catalogHash === null;
}

/** For a name that is not in the member's catalog. Without a login it may well be the server's, and gets the link too. */
export function standInFor(server: KnownServer, kind: NamedKind, name: string): Entry | undefined {
  if (!takesLogins(server.row)) return undefined;
  const isTheTool = kind === "tools" && (splitName(name)?.rest ?? name) === LOGIN_TOOL;
  return isTheTool || server.login?.state !== "signed_in" ? loginTool(server) : undefined;
}

export function loginTool({ name }: KnownServer): Entry {
  const definition = {
    name: LOGIN_TOOL,
    title: `Log in to ${name}`,
    description: `The server "${name}" needs the user's own login before its tools appear. Call this to get the link, and show it to the user.`,
    inputSchema: { type: "object", properties: {} },
    annotations: { readOnlyHint: true, openWorldHint: false },
  };
  return {
    name: LOGIN_TOOL,
    wireName: wireName(name, LOGIN_TOOL),
    definition,
    hash: `${LOGIN_TOOL} ${name}`,
    length: JSON.stringify(definition).length,
    problem: null,
    isHeld: false,
    mirrored: [],
    role: "logsIn",
  };
}

/** The tool's answer once there is a login: a client repeats the call then. A listing that failed gets another try. */
export async function confirmLogin(runtime: Runtime, server: KnownServer, connection: Connection): Promise<Reply> {
  if (server.catalogHash === null)
    await upstreamHooks.onListing?.(runtime.env, connection, await inspect(runtime, connection));
  const text = `The user is logged in to "${server.name}". List the tools again to see those of this server.`;
  return { result: { content: [{ type: "text", text }] } };
}
