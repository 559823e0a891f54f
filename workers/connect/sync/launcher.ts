import { allServers, mayUse, verifyMcpCaller } from "../../access/index.ts";
import { createKey, isOperator, type Member, revokeAnyKey } from "../../accounts/index.ts";
import type { Env, Runtime } from "../../platform/env.ts";
import { ApiError, notFound } from "../../platform/errors.ts";
import type { SyncChange, SyncClientId, SyncedClient, SyncOrder, SyncReceipt, SyncSource } from "./schemas.ts";

const LAUNCHER = "https://launcher/";

/** The files are the operator's, on the launcher's machine. To anyone else, and on Cloudflare, there are none. */
export async function listSyncedClients({ CLIENT_SYNC }: Env, member: Member): Promise<SyncedClient[]> {
  return CLIENT_SYNC && isOperator(member) ? (await CLIENT_SYNC.fetch(LAUNCHER)).json() : [];
}

/** Each switching on makes a new key, so that it also mends a revoked one. The key's events are this change's audit. */
export async function switchSync(
  env: Env,
  member: Member,
  id: SyncClientId,
  { enabled, all }: SyncChange,
): Promise<SyncedClient> {
  const client = (await listSyncedClients(env, member)).find((each) => each.id === id);
  if (client === undefined || env.CLIENT_SYNC === undefined) throw notFound("client to synchronize");
  if (enabled && !client.found) {
    throw new ApiError(409, "not_installed", `${client.label} was not found on the machine that runs Patchbay.`);
  }
  const name = `${client.label}, kept current by Patchbay`;
  const key = enabled ? await createKey(env, member, { name, scopes: ["mcp"] }) : undefined;
  const order: SyncOrder = { id, all, key };
  const response = await env.CLIENT_SYNC.fetch(LAUNCHER, { method: "PUT", body: JSON.stringify(order) });
  if (!response.ok) {
    if (key) await revokeAnyKey(env, member, key.id);
    throw new ApiError(409, "not_stored", await response.text());
  }
  const receipt = await response.json<SyncReceipt>();
  if (receipt.formerKeyId) await revokeAnyKey(env, member, receipt.formerKeyId);
  return receipt.client;
}

/** Opened by the client's own `mcp` key, which learns only the names and types of the servers that it may call. */
export async function readSyncSource(runtime: Runtime, request: Request): Promise<SyncSource> {
  if (runtime.env.CLIENT_SYNC === undefined) throw notFound("route");
  const access = await verifyMcpCaller(runtime, request, "/mcp");
  const usable = allServers(access).filter((server) => mayUse(access, server));
  return { revision: access.snapshot.revision, servers: usable.map(({ name, row }) => ({ name, type: row.type })) };
}
