import { isDeepStrictEqual } from "node:util";
import { getTableColumns, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { database, type Statement } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { currentRequestId } from "../../platform/log.ts";
import { auditEvents } from "../tables.ts";
import { type AuditAction, targetKindOf } from "./actions.ts";
import { newEventId } from "./ids.ts";

/** A `Member`, or `{ organizationId }` alone for what Patchbay does by itself. */
export type Actor = { organizationId: string; id?: string; keyId?: string };

export type Change = {
  action: AuditAction;
  /** A subquery will do for either, and so will a column of `forEach`. */
  target: Record<"id" | "name", string | SQLWrapper>;
  /** The names of what changed, such as `url` or `credentials.TOKEN`. Never a value. */
  fields?: string[];
  /** Judged where the event stands in its batch. For a write that may match no row, see `CHANGED_A_ROW`. */
  onlyIf?: SQL;
  /** Makes it one event for each row of this table that meets `onlyIf`. */
  forEach?: SQLiteTable;
};

/** Holds if the statement just before the event wrote a row. */
export const CHANGED_A_ROW = sql`changes() > 0`;

/**
 * The statement that records a change, for the batch that makes it. It looks up the names of the actor and their key,
 * so it goes after a statement that creates either, and before one that deletes either.
 */
export function audit(env: Env, actor: Actor, change: Change): Statement {
  const { action, target, fields = [], onlyIf = sql`1`, forEach } = change;
  const { organizationId, id: actorId = null, keyId = null } = actor;
  const row: Record<keyof typeof auditEvents.$inferSelect, unknown> = {
    organizationId,
    id: newEventId(),
    action,
    actorId,
    actorName: nameOfMember(actorId),
    keyId,
    keyName: sql`(select name from api_keys where id = ${keyId})`,
    targetKind: targetKindOf(action),
    targetId: target.id,
    targetName: target.name,
    fields: JSON.stringify(fields),
    requestId: currentRequestId() ?? null,
  };
  const columns = Object.keys(getTableColumns(auditEvents)) as (keyof typeof row)[];
  const values = columns.map((column) => sql`${row[column]}`);
  return database(env)
    .insert(auditEvents)
    .select(sql`select ${sql.join(values, sql`, `)} ${forEach && sql`from ${forEach}`} where ${onlyIf}`);
}

export function nameOfMember(id: string | SQLWrapper | null): SQL {
  return sql`(select users.name from members join users on users.id = members.user_id where members.id = ${id})`;
}

/** The names of the fields that `changes` gives another value. Undefined leaves a field as it is. */
export function changedFields<Row extends object>(stored: Row, changes: Partial<Row>): string[] {
  return Object.entries(changes)
    .filter(([name, value]) => value !== undefined && !isDeepStrictEqual(value, stored[name as keyof Row]))
    .map(([name]) => name);
}
