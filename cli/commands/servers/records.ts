import { setTimeout as sleep } from "node:timers/promises";
import { type Client, type Reply, readPages, unwrap } from "../../client/api.ts";
import { notFoundError } from "../../client/errors.ts";
import { counted, type Style } from "../../client/output.ts";
import { serviceUrl } from "../../client/service.ts";

export type Server = Reply<Client["mcp"]["servers"][":id"]["$get"]>;

const POLL_MS = 1000;

export function listServers(api: Client): Promise<Server[]> {
  return readPages((cursor) => api.mcp.servers.$get({ query: { cursor } }));
}

export async function findServer(api: Client, nameOrId: string): Promise<Server> {
  const found = (await listServers(api)).find(({ name, id }) => name === nameOrId || id === nameOrId);
  if (found) return found;
  const hint = "`patchbay servers list` shows those that you can see.";
  throw notFoundError(`There is no server named "${nameOrId}".`, hint);
}

/** Waits out an install or a slow start, which goes on in the background, and tells `update` of its steps. */
export async function settled(api: Client, server: Server, update: (text: string) => void): Promise<Server> {
  const record = api.mcp.servers[":id"];
  const param = { id: server.id };
  let latest = server;
  while (latest.starting) {
    const { step } = await unwrap(record.process.$get({ param }));
    update(`${server.name}: ${step ?? "starting"}`);
    await sleep(POLL_MS);
    latest = await unwrap(record.$get({ param }));
  }
  return latest;
}

export function needsLogin({ login }: Server): boolean {
  return login !== undefined && login.state !== "signed_in";
}

/** The browser's session is under `PUBLIC_URL`, which the redirect URL starts with. */
export function loginRequest({ id, name, redirectUrl }: Server): string {
  const link = new URL(`/api/mcp/servers/${id}/login`, redirectUrl ?? serviceUrl());
  return `${name} needs your login. Give it in a browser: ${link}`;
}

export function statusOf(server: Server): { text: string; style: Style } {
  if (!server.enabled) return { text: "disabled", style: "dim" };
  if (server.starting) return { text: "starting", style: "yellow" };
  if (needsLogin(server)) return { text: "needs login", style: "yellow" };
  return {
    text: server.status,
    style: server.status === "connected" ? "green" : server.status === "failed" ? "red" : "dim",
  };
}

export function targetOf({ url, command, args, source, bundleEntry }: Server): string {
  return url ?? [command ?? (source?.kind === "repo" ? source.entryPath : bundleEntry), ...args].join(" ");
}

/** One sentence on how a server stands, with what to do about it. */
export function stateOf(server: Server): string {
  const { name, enabled, status, missing, lastError } = server;
  if (!enabled) return `${name} is disabled.`;
  if (server.starting) return `${name} is still starting. Follow it with \`patchbay servers logs ${name} --follow\`.`;
  if (missing.length > 0)
    return `${name} lacks ${missing.join(", ")}. Enter that on its page in the dashboard, or with \`patchbay servers edit ${name} --env <KEY>\`.`;
  if (needsLogin(server)) return loginRequest(server);
  if (status === "failed") return `${name} failed its test. ${lastError}`;
  return status === "connected"
    ? `${name} is connected, with ${counted(server.toolCount, "tool")}.`
    : `${name} is untested.`;
}
