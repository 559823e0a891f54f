import { eq } from "drizzle-orm";
import { organizations } from "../../accounts/tables.ts";
import { logins } from "../../credentials/tables.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { selectWorkspaceIds } from "../../repositories/index.ts";
import { repositories } from "../../repositories/tables.ts";
import {
  askRunner,
  type Holdings,
  type Leftovers,
  RunnerError,
  SHARED_INSTANCE,
  type Tenant,
  TRIAL_INSTANCE,
} from "../../runner/index.ts";
import { servers, startups } from "../../servers/tables.ts";

const PATIENCE_MS = 10_000;

/**
 * Has the runner end and delete whatever has lost its record. The runner is asked first, so all that it names existed
 * before the database was read. If it is away, cron catches up, and a container that sleeps holds nothing.
 */
export async function tidyRunner(env: Env, tenant: Tenant): Promise<void> {
  const options = { wake: false, signal: AbortSignal.timeout(PATIENCE_MS) };
  try {
    const holdings = await askRunner<Holdings>(env, tenant, "/holdings", options);
    if (Object.values(holdings).every((list) => list.length === 0)) return;
    const json = await findLeftovers(env, tenant, holdings);
    if (Object.values(json).some((list) => list.length > 0))
      await askRunner(env, tenant, "/leftovers", { ...options, json });
  } catch (error) {
    if (!(error instanceof RunnerError)) throw error;
  }
}

/** For an organization that may have been deleted just now. */
export async function tidyRunnerOf(env: Env, organizationId: string): Promise<void> {
  const found = await database(env).select().from(organizations).where(eq(organizations.id, organizationId)).get();
  await tidyRunner(env, { organizationId, inOperatorOrganization: found?.isOperator ?? false });
}

/** For cron. Only a runner at `RUNNER_URL` keeps anything for longer than it is in use. */
export async function tidyOperatorsRunner(env: Env): Promise<void> {
  if (!env.RUNNER_URL) return;
  const operator = await database(env).select().from(organizations).where(eq(organizations.isOperator, true)).get();
  if (operator) await tidyRunner(env, { organizationId: operator.id, inOperatorOrganization: true });
}

async function findLeftovers(env: Env, { organizationId }: Tenant, holdings: Holdings): Promise<Leftovers> {
  const db = database(env);
  const [serverRows, loginRows, repositoryRows, startupRows, workspaceRows] = await db.batch([
    db
      .select({ id: servers.id, enabled: servers.enabled, version: servers.connectionVersion })
      .from(servers)
      .where(eq(servers.organizationId, organizationId)),
    db.select({ id: logins.id }).from(logins).where(eq(logins.organizationId, organizationId)),
    db.select({ id: repositories.id }).from(repositories).where(eq(repositories.organizationId, organizationId)),
    db.select().from(startups).where(eq(startups.organizationId, organizationId)),
    selectWorkspaceIds(env, organizationId),
  ]);
  const records = new Map(serverRows.map((row) => [row.id, row]));
  const live = new Set([SHARED_INSTANCE, ...[...loginRows, ...repositoryRows, ...workspaceRows].map(({ id }) => id)]);
  const underWay = new Set(startupRows.map(({ serverId }) => serverId));
  const onTrial = new Set(startupRows.filter(({ kind }) => kind === "reinstall").map(({ serverId }) => serverId));

  const leftovers: Leftovers = { servers: [], instances: [], processes: [], repositories: [], workspaces: [] };
  leftovers.workspaces = holdings.workspaces?.filter((id) => !live.has(id)) ?? [];
  leftovers.repositories = holdings.repositories.filter((id) => !live.has(id));
  for (const { id: serverId, instances, runningVersion } of holdings.servers) {
    const record = records.get(serverId);
    if (record === undefined) {
      leftovers.servers.push(serverId);
      continue;
    }
    for (const instance of instances) {
      const isLive = instance === TRIAL_INSTANCE ? onTrial.has(serverId) : live.has(instance);
      if (!isLive) leftovers.instances.push({ serverId, instance });
    }
    const mayRun = record.enabled || underWay.has(serverId);
    if (runningVersion !== null && (!mayRun || runningVersion < record.version)) {
      leftovers.processes.push({ serverId, currentVersion: record.version, mayRun });
    }
  }
  return leftovers;
}
