import { and, desc, eq, inArray, isNull, lt, sql } from "drizzle-orm";
import { markFailed } from "../connect/index.ts";
import { dispatch, notify } from "../notifications/index.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { nudge } from "../platform/live-updates.ts";
import { secondsAgo } from "../platform/time.ts";
import { checkIntervalMs, requireConnectionVersion, serverChanged } from "../servers/index.ts";
import { type ServerRow, servers } from "../servers/tables.ts";
import type { UpstreamFailure } from "../upstream/index.ts";
import { FLAPPING_OUTAGES, whatToTell } from "./announcement.ts";
import { noticeOf } from "./notices.ts";
import { type IncidentRow, incidents } from "./tables.ts";

/** `outages` are its latest, newest first. */
export type Watched = { server: ServerRow; outages: IncidentRow[] };

const PRUNED_AT_ONCE = 1000;

export function latestOutages(env: Env, serverId: string, limit: number = FLAPPING_OUTAGES): Promise<IncidentRow[]> {
  const ofIt = eq(incidents.serverId, serverId);
  return database(env).select().from(incidents).where(ofIt).orderBy(desc(incidents.startedAt)).limit(limit);
}

export function openOutage({ outages: [latest] }: Pick<Watched, "outages">): IncidentRow | undefined {
  return latest?.endedAt === null ? latest : undefined;
}

/** Whether another failure would be no news. A server has never worked if it has not been listed at its address. */
export function isKnownDown(watched: Watched): boolean {
  const { testStatus, serverInfo } = watched.server;
  return testStatus === "failed" && (serverInfo === null || openOutage(watched) !== undefined);
}

/** Marks the server failed and, if it has ever worked, opens an incident unless there is one. */
export async function recordDown(env: Env, watched: Watched, failure: UpstreamFailure, since: number): Promise<void> {
  const { server, outages } = watched;
  const [last] = outages;
  const fresh: IncidentRow = {
    id: crypto.randomUUID(),
    organizationId: server.organizationId,
    serverId: server.id,
    startedAt: new Date(since),
    endedAt: null,
    ending: null,
    cause: failure.message,
    code: failure.code,
    told: last?.ending === "recovered" ? last.told : "recovered",
  };
  const incident = openOutage(watched) ?? (server.serverInfo === null ? undefined : fresh);
  await commit(env, watched, incident, [markFailed(env, server, failure)]);
  if (server.testStatus !== "failed" || server.lastError !== failure.message) {
    await nudge(env, server.organizationId, "servers");
  }
}

/** Ends its incident, if it has one. */
export async function recordUp(env: Env, watched: Watched): Promise<void> {
  const open = openOutage(watched);
  const incident = open ? { ...open, endedAt: new Date(), ending: "recovered" as const } : watched.outages[0];
  if (incident?.ending === "recovered") await commit(env, watched, incident, []);
}

/** Stores the latest incident as it now is, in one batch with any notification that is due. */
async function commit(env: Env, watched: Watched, current: IncidentRow | undefined, also: Statement[]): Promise<void> {
  const { server, outages } = watched;
  const db = database(env);
  const statements = [...also];
  let isNews = false;
  if (current !== undefined) {
    const intervalMs = checkIntervalMs(env, server);
    const earlier = outages.filter(({ id }) => id !== current.id);
    const incident = { ...current, told: whatToTell(current.told, [current, ...earlier], Date.now(), intervalMs) };
    isNews = incident.told !== current.told;
    if (isNews || current !== outages[0]) {
      statements.push(
        db.insert(incidents).values(incident).onConflictDoUpdate({ target: incidents.id, set: incident }),
      );
    }
    if (isNews) statements.push(...notify(env, noticeOf(server, incident, intervalMs)));
  }
  if (statements.length === 0) return;

  try {
    await db.batch([requireConnectionVersion(env, server, eq(servers.enabled, true)), ...statements]);
  } catch (error) {
    if (serverChanged(error)) return;
    throw error;
  }
  if (isNews) await dispatch(env, server.organizationId);
  if (current !== outages[0]) await nudge(env, server.organizationId, "servers");
}

/** For cron. The outage of a server that was switched off ends in silence, and old ones are forgotten. */
export async function tidyIncidents(env: Env): Promise<void> {
  const db = database(env);
  const isOff = sql`(select not ${servers.enabled} from ${servers} where ${servers.id} = ${incidents.serverId})`;
  const isOld = lt(incidents.endedAt, secondsAgo(limits.healthHistorySeconds));
  const old = db.select({ id: incidents.id }).from(incidents).where(isOld).limit(PRUNED_AT_ONCE);
  await db.batch([
    db
      .update(incidents)
      .set({ endedAt: new Date(), ending: "disabled" })
      .where(and(isNull(incidents.endedAt), isOff)),
    db.delete(incidents).where(inArray(incidents.id, old)),
  ]);
}
