import { and, eq, isNotNull, lte, type SQL, sql } from "drizzle-orm";
import { chunksOf } from "../platform/chunks.ts";
import { database, type Statement, violates } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { type ServerRow, servers } from "../servers/tables.ts";
import { type Change, kindOf } from "./compare.ts";
import { catalogs, OVERTAKEN, toolBaselines, toolChanges, toolVersions } from "./tables.ts";

type Reviewed = Pick<ServerRow, "id" | "reviewSerial">;

/** Aborts its batch, as `requireConnectionVersion` does, if the review has moved on since the server was read. */
export function advanceReview(env: Env, read: Reviewed): Statement {
  const { reviewSerial } = servers;
  return database(env)
    .update(servers)
    .set({ reviewSerial: sql`case when ${eq(reviewSerial, read.reviewSerial)} then ${reviewSerial} + 1 end` })
    .where(eq(servers.id, read.id));
}

export function wasOvertaken(error: unknown): boolean {
  return violates(error, "NOT NULL", "servers.review_serial");
}

/** A removal is never held, since there is nothing left to offer. */
export function storeChanges(env: Env, server: ServerRow, changes: Change[], now: number): Statement[] {
  const db = database(env);
  const rows = changes.map((change, index) => ({
    ...change,
    // Counted down, so that "newest first" keeps the server's order within one listing.
    id: `${String(server.reviewSerial).padStart(10, "0")}-${String(changes.length - index).padStart(5, "0")}`,
    state: server.toolChanges === "hold" && change.after !== null ? "held" : "accepted",
  }));
  return chunksOf(rows).flatMap((chunk) => [
    db.insert(toolChanges).select(
      sql`select ${server.organizationId}, ${server.id}, value ->> 'id', value ->> 'name', value ->> 'before',
            value ->> 'after', value ->> 'state', ${now}, null, null from json_each(${chunk})`,
    ),
    db
      .update(toolVersions)
      .set({ unreportedSince: 0 })
      .where(
        and(
          eq(toolVersions.serverId, server.id),
          sql`${toolVersions.fingerprint} in (select value ->> 'after' from json_each(${chunk}))`,
        ),
      ),
  ]);
}

/** Other members' catalogs still have the old version of a changed tool, while their calls would reach the new one. */
export function markOvertaken(env: Env, server: ServerRow, changes: Change[]): Statement[] {
  if (server.toolChanges !== "hold" || !changes.some((change) => kindOf(change) === "changed")) return [];
  const mark = database(env)
    .update(catalogs)
    .set({ hash: sql`${OVERTAKEN} || replace(${catalogs.hash}, ${OVERTAKEN}, '')` })
    .where(and(eq(catalogs.serverId, server.id), isNotNull(catalogs.loginId)));
  return [mark];
}

/** Withdraws the held changes that nobody lists any more, and drops the oldest history and what only it refers to. */
export function tidyChanges(env: Env, serverId: string): Statement[] {
  const db = database(env);
  const ofIt = eq(toolChanges.serverId, serverId);
  const isPast = sql`${ofIt} and ${toolChanges.state} != 'held'`;
  const listed = sql`select value from ${toolBaselines}, json_each(${toolBaselines.fingerprints})
    where ${toolBaselines.serverId} = ${serverId}`;
  const referred = sql`${listed}
    union select ${toolChanges.before} from ${toolChanges} where ${ofIt} and ${toolChanges.before} is not null
    union select ${toolChanges.after} from ${toolChanges} where ${ofIt} and ${toolChanges.after} is not null`;
  const firstTooOld = sql`(select ${toolChanges.id} from ${toolChanges} where ${isPast}
    order by ${toolChanges.id} desc limit 1 offset ${limits.toolChangesPerServer})`;
  return [
    db
      .update(toolChanges)
      .set({ state: "withdrawn" })
      .where(and(heldOf(serverId), sql`${toolChanges.after} not in (${listed})`)),
    db.delete(toolChanges).where(and(isPast, lte(toolChanges.id, firstTooOld))),
    db
      .delete(toolVersions)
      .where(and(eq(toolVersions.serverId, serverId), sql`${toolVersions.fingerprint} not in (${referred})`)),
    recountHeld(env, serverId),
  ];
}

/** Accepts the held changes that `which` selects, or all. */
export function acceptChanges(env: Env, server: Reviewed, memberId: string, which?: SQL): Statement[] {
  const accept = database(env)
    .update(toolChanges)
    .set({ state: "accepted", acceptedAt: new Date(), acceptedBy: memberId })
    .where(and(heldOf(server.id), which));
  return [advanceReview(env, server), accept, recountHeld(env, server.id)];
}

export function heldOf(serverId: string): SQL | undefined {
  return and(eq(toolChanges.serverId, serverId), eq(toolChanges.state, "held"));
}

function recountHeld(env: Env, serverId: string): Statement {
  const db = database(env);
  return db
    .update(servers)
    .set({ heldToolCount: db.$count(toolChanges, heldOf(serverId)) })
    .where(eq(servers.id, serverId));
}
