import type { Env } from "../../platform/env.ts";
import { askRunner, PACK_HEADER, type PackFacts, runnerFetch, type Tenant } from "../../runner/index.ts";
import type { WorkspaceRow } from "../tables.ts";

// R2 has two of git's packs for a workspace: its base, and all that has changed since. They pass through as streams.

type Whose = Pick<WorkspaceRow, "organizationId" | "id">;

export const BASE_PACK = "base";
const TRANSFER_MS = 200_000;

export function packKey({ organizationId, id }: Whose, name: string): string {
  return `${organizationId}/workspaces/${id}/${name}`;
}

/** Asks the runner for a pack, stores it under `key`, and returns what the runner says of it. */
export async function storePack<Facts extends PackFacts>(
  env: Env,
  tenant: Tenant,
  key: string,
  { path, json }: { path: string; json: object },
): Promise<Facts> {
  const request = { method: "POST" as const, body: JSON.stringify(json), signal: AbortSignal.timeout(TRANSFER_MS) };
  const response = await runnerFetch(env, tenant, path, request);
  const facts: Facts = JSON.parse(response.headers.get(PACK_HEADER) ?? "");
  await env.FILES.put(key, response.body?.pipeThrough(new FixedLengthStream(facts.bytes)) ?? null);
  return facts;
}

/** False if a pack is gone, as it is once a later one has been saved. */
export async function sendPacks(env: Env, tenant: Tenant, row: WorkspaceRow): Promise<boolean> {
  for (const name of row.changesId === null ? [BASE_PACK] : [row.changesId, BASE_PACK]) {
    const pack = await env.FILES.get(packKey(row, name));
    if (pack === null) return false;
    await askRunner(env, tenant, `/workspaces/${row.id}/packs`, { method: "PUT", body: pack.body });
  }
  return true;
}

/** Also any that a crash has left behind. */
export async function deletePacks(env: Env, whose: Whose): Promise<void> {
  for (;;) {
    const { objects } = await env.FILES.list({ prefix: packKey(whose, "") });
    if (objects.length === 0) return;
    await env.FILES.delete(objects.map(({ key }) => key));
  }
}
