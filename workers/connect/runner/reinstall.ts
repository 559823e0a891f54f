import { and, eq } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { audit, CHANGED_A_ROW } from "../../activity/index.ts";
import { database } from "../../platform/database.ts";
import type { Env, Runtime } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { commitChange } from "../../platform/revisions.ts";
import { accessTo, scan } from "../../repositories/index.ts";
import { TRIAL_INSTANCE } from "../../runner/index.ts";
import { requireConnectionVersion, serverChanged, serverToManage } from "../../servers/index.ts";
import { NO_KEYS, type Reinstall, type ServerRow, servers, startups } from "../../servers/tables.ts";
import {
  type Attempt,
  capture,
  connectionTo,
  inspect,
  installOnly,
  isStdio,
  type Listing,
} from "../../upstream/index.ts";
import { readWithCredentials, type ServerWithCredentials } from "../credentials.ts";
import { recordListing } from "../record-listing.ts";
import type { ReinstallOutcome } from "../schemas.ts";
import { awaitStartup, wakeStartup } from "../startups.ts";
import { tidyRunner } from "./tidy.ts";
import { viewProcess } from "./views.ts";

/** Builds the branch's head beside the install that is in use, and switches to it once it has been seen to work. */
export async function reinstallServer(env: Env, member: Member, id: string): Promise<ReinstallOutcome> {
  const startedAt = new Date();
  const { source, name } = await serverToManage(env, member, id);
  if (source?.kind !== "repo") {
    throw new ApiError(400, "not_from_repository", "Only a server from a repository can be reinstalled.");
  }
  const repository = await accessTo(env, member, source.repoId);
  const { commit } = await scan(env, member, { repository, entryPath: source.entryPath });

  const installId = crypto.randomUUID();
  const reinstall: Reinstall = { state: "running", commit, installId, error: null, startedAt: startedAt.toISOString() };
  const db = database(env);
  await db.batch([
    db.delete(startups).where(and(eq(startups.serverId, id), eq(startups.kind, "reinstall"))),
    db.update(servers).set({ reinstall }).where(eq(servers.id, id)),
    db.insert(startups).values({
      id: installId,
      organizationId: member.organizationId,
      serverId: id,
      memberId: member.id,
      kind: "reinstall",
      dueAt: startedAt,
    }),
    audit(env, member, { action: "server.reinstall_started", target: { id, name } }),
  ]);
  await wakeStartup(env, installId);
  await awaitStartup(env, eq(startups.id, installId));

  const outcome = (await serverToManage(env, member, id)).reinstall ?? reinstall;
  if (outcome.state === "failed") {
    throw new ApiError(409, "install_failed", `${outcome.error} The previous install stays in use.`);
  }
  const durationMs = Date.now() - startedAt.getTime();
  // It has succeeded, whether or not the runner can be asked about it.
  const report = outcome.state === "done" ? await viewProcess(env, member, id).catch(() => null) : null;
  const packageManager = report?.install?.tool ?? null;
  return { state: outcome.state, commit: outcome.commit, durationMs, packageManager, skipped: false };
}

/** One wait for the new install. Says whether the reinstall is over. */
export async function advanceReinstall(
  runtime: Runtime,
  member: Member,
  id: string,
  attempt: Attempt,
): Promise<boolean> {
  const { env } = runtime;
  const stored = await readWithCredentials(env, member, id);
  const { source, reinstall } = stored.server;
  if (source?.kind !== "repo" || reinstall?.state !== "running" || reinstall.installId !== attempt.hold) return true;

  const server = { ...stored.server, source: { ...source, commit: reinstall.commit, installId: reinstall.installId } };
  const trial = await capture(tryOut(runtime, member, { ...stored, server }, attempt));
  const db = database(env);
  const isCurrent = and(eq(servers.id, id), eq(servers.reinstall, reinstall));
  if ("failure" in trial) {
    if (["starting", "outdated"].includes(trial.failure.code)) return false;
    const failed: Reinstall = { ...reinstall, state: "failed", error: trial.failure.message };
    await db.update(servers).set({ reinstall: failed }).where(isCurrent);
    return true;
  }

  const connectionVersion = server.connectionVersion + 1;
  const switched = { source: server.source, connectionVersion, reinstall: { ...reinstall, state: "done" as const } };
  try {
    const update = db
      .update(servers)
      .set({ ...switched, updatedAt: new Date() })
      .where(isCurrent);
    const event = audit(env, member, { action: "server.reinstalled", target: server, onlyIf: CHANGED_A_ROW });
    await commitChange(env, member.organizationId, [requireConnectionVersion(env, server), update, event]);
  } catch (error) {
    if (serverChanged(error)) return false;
    throw error;
  }
  const place = { organizationId: member.organizationId, serverId: id, connectionVersion, login: stored.login };
  if (trial.value !== undefined) await recordListing(env, place, trial.value);
  await tidyRunner(env, member);
  return true;
}

/** Where the member lacks the credentials to start it, the install alone has to do. */
async function tryOut(
  runtime: Runtime,
  { inOperatorOrganization }: Member,
  { server, ...credentials }: ServerWithCredentials,
  attempt: Attempt,
): Promise<Listing | undefined> {
  const { env } = runtime;
  const own = await capture(connectionTo(env, server, credentials, inOperatorOrganization));
  const keyless: ServerRow = { ...server, authType: "none", keys: NO_KEYS };
  const nothing = { secrets: [], organizationSecrets: new Map() };
  const connection = "value" in own ? own.value : await connectionTo(env, keyless, nothing, inOperatorOrganization);
  if (!isStdio(connection)) return undefined;

  const trial = { ...connection, launch: { ...connection.launch, instance: TRIAL_INSTANCE } };
  if ("value" in own) return inspect(runtime, trial, attempt);
  await installOnly(env, trial, attempt);
  return undefined;
}
