import { and, desc, eq, gte, isNull, lt, type SQL, sql } from "drizzle-orm";
import { isAdmin, type Member } from "../accounts/index.ts";
import { organizations } from "../accounts/tables.ts";
import { firstIdAt, firstIdAtInSql, timeOfId } from "../activity/index.ts";
import type { AuditEvent, AuditQuery } from "../activity/schemas.ts";
import { auditEvents } from "../activity/tables.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { cutPage, type Page } from "../platform/paging.ts";
import { DAY_MS } from "../platform/time.ts";
import { readOrganization } from "./organization/organization.ts";

const PRUNED_AT_ONCE = 1000;

/** Newest first. Admins see every event, and members their own. One past retention is not shown, pruned or not. */
export async function listAuditEvents(env: Env, member: Member, query: AuditQuery): Promise<Page<AuditEvent>> {
  const { actor, action, kind, target, from, to, cursor, limit } = query;
  const { auditRetentionDays } = await readOrganization(env, member.organizationId);
  // One bound at each end, since SQLite seeks by only one, and would walk the rows between it and another.
  const oldest = firstIdAt(Math.max(Date.now() - auditRetentionDays * DAY_MS, from ? Date.parse(from) : 0));
  const [before] = [cursor, to && firstIdAt(Date.parse(to))].filter(Boolean).sort();
  const matches = and(
    eq(auditEvents.organizationId, member.organizationId),
    isAdmin(member) ? undefined : madeBy(member.id),
    actor ? madeBy(actor) : undefined,
    action && eq(auditEvents.action, action),
    kind && eq(auditEvents.targetKind, kind),
    target ? eq(auditEvents.targetId, target) : undefined,
    gte(auditEvents.id, oldest),
    before ? lt(auditEvents.id, before) : undefined,
  );
  const newest = sql`select rowid from ${auditEvents} ${indexFor({ target, actor: actor || !isAdmin(member), action, kind })}
    where ${matches} order by ${auditEvents.id} desc limit ${limit + 1}`;
  const rows = await database(env)
    .select()
    .from(auditEvents)
    .where(sql`rowid in (${newest})`)
    .orderBy(desc(auditEvents.id));
  return cutPage(rows.map(present), limit, ({ id }) => id);
}

/** For cron. A backlog goes over several ticks, so that no one statement holds up the database. */
export async function pruneAuditEvents(env: Env): Promise<void> {
  const oldestKept = firstIdAtInSql(sql`${Date.now()} - ${organizations.auditRetentionDays} * ${DAY_MS}`);
  // A cross join fixes the order: each organization, and then the start of its index.
  const expired = sql`select ${auditEvents}.rowid from ${organizations} cross join ${auditEvents}
    where ${auditEvents.organizationId} = ${organizations.id} and ${auditEvents.id} < ${oldestKept}
    limit ${PRUNED_AT_ONCE}`;
  await database(env).delete(auditEvents).where(sql`rowid in (${expired})`);
}

function madeBy(actor: string): SQL {
  return actor === "patchbay" ? isNull(auditEvents.actorId) : eq(auditEvents.actorId, actor);
}

/** That of the first filter that is set. Left to itself, SQLite walks all events once a range has both ends. */
function indexFor(filters: Record<"target" | "actor" | "action" | "kind", unknown>): SQL {
  const [name] = Object.entries(filters).find(([, value]) => value) ?? [];
  return sql.raw(name ? `indexed by audit_events_by_${name}` : "");
}

function present({ organizationId: _, id, ...event }: typeof auditEvents.$inferSelect): AuditEvent {
  return { id, at: new Date(timeOfId(id)).toISOString(), ...event };
}
