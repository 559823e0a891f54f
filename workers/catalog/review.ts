import { and, eq, lt, type SQL, sql } from "drizzle-orm";
import { logins } from "../credentials/tables.ts";
import { chunksOf } from "../platform/chunks.ts";
import { database, isAmong, type Query, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { type ServerRow, servers } from "../servers/tables.ts";
import type { Entry } from "./catalog.ts";
import { advanceReview, heldOf, markOvertaken, storeChanges, tidyChanges } from "./changes.ts";
import { type Change, type Comparison, findChanges, type Tools } from "./compare.ts";
import { type ToolVersion, versionOf } from "./fingerprint.ts";
import { readCatalog } from "./load.ts";
import type { Place } from "./store.ts";
import { toolBaselines, toolChanges, toolVersions } from "./tables.ts";

export type Review = {
  server: ServerRow;
  changes: Change[];
  /** Whether a member's first listing has tools that the other members' lack, which may be a change that they have yet to meet. */
  isInDoubt: boolean;
  /** False if the tools are as before, and `statements` only note the time. */
  differs: boolean;
  statements: Statement[];
};

type Viewer = Place & { memberId: string | null };
type Baseline = typeof toolBaselines.$inferSelect;

/** Compares the tools of a listing with the last ones. Undefined if the server or the login is gone. */
export async function prepareReview(env: Env, place: Place, listed: ToolVersion[]): Promise<Review | undefined> {
  const db = database(env);
  const memberId = sql<
    string | null
  >`(select ${logins.memberId} from ${logins} where ${logins.id} = ${place.login?.id ?? null})`;
  const found = await db
    .select({ server: servers, baseline: toolBaselines, memberId })
    .from(servers)
    .leftJoin(toolBaselines, baselineOf(place.serverId, memberId))
    .where(eq(servers.id, place.serverId))
    .get();
  if (found === undefined || (place.login && found.memberId === null)) return undefined;

  const { server, baseline } = found;
  const viewer = { ...place, memberId: found.memberId };
  const theBaseline = baselineOf(server.id, viewer.memberId);
  const now = Date.now();
  const fingerprints = JSON.stringify(listed.map(({ fingerprint }) => fingerprint).sort());
  if (baseline?.fingerprints === fingerprints) {
    const statements = [db.update(toolBaselines).set({ listedAt: now }).where(theBaseline)];
    return { server, changes: [], isInDoubt: false, differs: false, statements };
  }

  const inherited = baseline === null ? await toolsOfStoredCatalog(env, server, place) : undefined;
  const known = await readKnown(env, viewer, baseline);
  const previous = inherited ? { tools: byName(inherited), listedAt: now } : known.previous;
  const changes = findChanges({ ...known, listed: byName(listed), previous });
  const isUnseen = ({ fingerprint }: ToolVersion): boolean => !known.others.has(fingerprint);
  const takenOnTrust = previous === undefined ? listed.filter(isUnseen) : [];
  const { organizationId } = server;
  const statements = [
    advanceReview(env, server),
    ...storeVersions(env, server, [...(inherited ?? []), ...listed], now),
    ...markUnreported(env, server.id, takenOnTrust, now),
    db.delete(toolBaselines).where(theBaseline),
    db.insert(toolBaselines).values({ ...viewer, organizationId, fingerprints, listedAt: now }),
    ...storeChanges(env, server, changes, now),
    ...markOvertaken(env, server, changes),
    ...tidyChanges(env, server.id),
  ];
  const isInDoubt = known.others.size > 0 && takenOnTrust.length > 0;
  return { server, changes, isInDoubt, differs: true, statements };
}

function baselineOf(serverId: string, memberId: SQL | string | null): SQL | undefined {
  return and(eq(toolBaselines.serverId, serverId), sql`${toolBaselines.memberId} is ${memberId}`);
}

/** A catalog that was stored without a baseline, by an earlier release, stands in for one. */
async function toolsOfStoredCatalog(env: Env, server: ServerRow, { login }: Place): Promise<ToolVersion[] | undefined> {
  const catalog = await readCatalog(env, { id: server.id, name: server.name, login });
  const isOffered = ({ problem }: Entry): boolean => problem === null;
  return catalog?.entries.tools.filter(isOffered).map(({ name, definition }) => versionOf(name, definition));
}

async function readKnown(env: Env, viewer: Viewer, baseline: Baseline | null): Promise<Omit<Comparison, "listed">> {
  const db = database(env);
  const { serverId, memberId } = viewer;
  const { name, fingerprint, unreportedSince } = toolVersions;
  const versionsIn = (
    list: SQL,
  ): Query<Omit<typeof toolVersions.$inferSelect, "organizationId" | "serverId" | "json">> =>
    db
      .select({ name, fingerprint, unreportedSince })
      .from(toolVersions)
      .where(and(eq(toolVersions.serverId, serverId), sql`${fingerprint} in (${list})`));
  const listedByOthers = sql`select value from ${toolBaselines} as other
    join ${logins} as login on login.server_id = other.server_id and login.member_id = other.member_id
    join json_each(other.fingerprints)
    where other.server_id = ${serverId} and other.member_id is not ${memberId} and login.state = 'signed_in'`;
  const [own, others, held] = await db.batch([
    versionsIn(sql`select value from json_each(${baseline?.fingerprints ?? "[]"})`),
    versionsIn(listedByOthers),
    db
      .select({ name: toolChanges.name, before: toolChanges.before, after: toolChanges.after })
      .from(toolChanges)
      .where(heldOf(serverId)),
  ]);
  return {
    previous: baseline ? { tools: byName(own), listedAt: baseline.listedAt } : undefined,
    others: new Map(others.map((version) => [version.fingerprint, version])),
    held,
  };
}

function storeVersions(env: Env, { id, organizationId }: ServerRow, versions: ToolVersion[], now: number): Statement[] {
  return chunksOf(versions).map((chunk) =>
    database(env)
      .insert(toolVersions)
      .select(
        sql`select ${organizationId}, ${id}, value ->> 'fingerprint', value ->> 'name', value ->> 'json', ${now}
            from json_each(${chunk}) where true`,
      )
      .onConflictDoNothing(),
  );
}

/** A version that is in the history, perhaps as a withdrawn one, is news again when a first listing brings it back. */
function markUnreported(env: Env, serverId: string, versions: ToolVersion[], now: number): Statement[] {
  if (versions.length === 0) return [];
  const fingerprints = versions.map(({ fingerprint }) => fingerprint);
  const isListed = isAmong(toolVersions.fingerprint, fingerprints);
  const isOlder = and(eq(toolVersions.serverId, serverId), lt(toolVersions.unreportedSince, now));
  return [database(env).update(toolVersions).set({ unreportedSince: now }).where(and(isOlder, isListed))];
}

function byName(versions: Omit<ToolVersion, "json">[]): Tools {
  return new Map(versions.map(({ name, fingerprint }) => [name, fingerprint]));
}
