import { and, eq, ne, type SQL } from "drizzle-orm";
import { database, violates } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { accessTo, bundleKey } from "../../repositories/index.ts";
import { askRunner, type Materials, TRIAL_INSTANCE } from "../../runner/index.ts";
import { installLocks } from "../../servers/tables.ts";
import type { StdioConnection } from "../connection.ts";
import { UpstreamFailure } from "../failures.ts";

/** Hands over what the runner's disk has lost, or never had. */
export async function materialsFor(env: Env, connection: StdioConnection, installKey: string): Promise<Materials> {
  const { organizationId, serverId, launch } = connection;
  const { code } = launch;
  if (code?.kind === "bundle") {
    const zip = await env.FILES.get(bundleKey({ organizationId, id: code.bundleId }));
    if (zip === null) throw new UpstreamFailure("install_failed", "Its bundle is gone from storage. Upload it again.");
    await askRunner(env, connection, `/servers/${serverId}/bundles/${code.bundleId}`, {
      method: "PUT",
      body: zip.body,
    });
  }
  const saved = await database(env).select().from(installLocks).where(lockOf(serverId, installKey)).get();
  const repository = code?.kind === "repo" ? await accessTo(env, connection, code.repositoryId) : undefined;
  return { lock: saved?.lock ?? null, repository };
}

/** Stores the versions that an install chose, the first time that it is seen to work. */
export async function keepLock(env: Env, connection: StdioConnection, installKey: string): Promise<void> {
  const { organizationId, serverId, launch } = connection;
  const db = database(env);
  if ((await db.$count(installLocks, lockOf(serverId, installKey))) > 0) return;
  const { lock } = await askRunner<{ lock: string }>(env, connection, `/servers/${serverId}/locks/${installKey}`);
  const insert = db.insert(installLocks).values({ organizationId, serverId, installKey, lock }).onConflictDoNothing();
  const others = and(eq(installLocks.serverId, serverId), ne(installLocks.installKey, installKey));
  // While a reinstall is on trial, the old install is still the one in use.
  const dropOthers = launch.instance === TRIAL_INSTANCE ? [] : [db.delete(installLocks).where(others)];
  await db.batch([insert, ...dropOthers]).catch((error) => {
    if (!violates(error, "FOREIGN KEY")) throw error;
  });
}

function lockOf(serverId: string, installKey: string): SQL | undefined {
  return and(eq(installLocks.serverId, serverId), eq(installLocks.installKey, installKey));
}
