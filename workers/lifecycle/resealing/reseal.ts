import { and, eq, getTableName, gt, isNotNull, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { vaultOf } from "../../credentials/index.ts";
import { logins, retiredLogins } from "../../credentials/tables.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { limits } from "../../platform/limits.ts";
import { inPool } from "../../platform/pool.ts";
import { hasOlderKey, keyIds, reseal } from "../../platform/sealing.ts";
import { revisions } from "../../platform/tables.ts";
import { SEALED_COLUMNS, type SealedColumn } from "./columns.ts";
import type { ResealStep, Tally } from "./schemas.ts";

type Row = { rowid: number; value: string };
type Outcome = Exclude<keyof Tally, "place">;
type Place = { name: string; column: SQLiteColumn; move(env: Env, row: Row): Promise<Outcome> };

const ROWID: SQL<number> = sql`rowid`;

function inColumn([column, purpose]: SealedColumn): Place {
  return {
    name: `${getTableName(column.table)}.${column.name}`,
    column,
    async move(env, { rowid, value }) {
      const moved = await reseal(env, purpose, value).catch(() => undefined);
      if (moved === undefined) return "unreadable";
      if (!hasOlderKey(env, value)) return "current";
      // Not over a value that was entered meanwhile.
      const isUnchanged = and(eq(ROWID, rowid), eq(column, value));
      await database(env).run(
        sql`update ${column.table} set ${sql.identifier(column.name)} = ${moved} where ${isUnchanged}`,
      );
      return "current";
    },
  };
}

function inVaults(column: SQLiteColumn): Place {
  return {
    name: `vaults of ${getTableName(column.table)}`,
    column,
    async move(env, { value: loginId }) {
      const keyId = await vaultOf(env, loginId).sealedWith();
      const position = keyId === undefined ? 0 : keyIds(env).indexOf(keyId);
      if (position === -1) return "unreadable";
      return position === 0 ? "current" : "remaining";
    },
  };
}

// A login that ends meanwhile moves from the first of these two tables to the second.
const PLACES: Place[] = [...SEALED_COLUMNS.map(inColumn), inVaults(logins.id), inVaults(retiredLogins.id)];

async function moveAll(env: Env, { name, move }: Place, rows: Row[]): Promise<Tally> {
  // Whatever fails, for any reason, stays counted as remaining.
  const tally: Tally = { place: name, current: 0, remaining: rows.length, unreadable: 0 };
  await inPool(rows, `re-sealing ${name}`, async (row) => {
    const outcome = await move(env, row);
    tally.remaining--;
    tally[outcome]++;
  });
  return tally;
}

/** Moves the next stored values, of all organizations, to the first key. Any step may be repeated. */
export async function resealStep(env: Env, cursor = "0.0"): Promise<ResealStep> {
  const [first = 0, after = 0] = cursor.split(".").map(Number);
  const step: ResealStep = { keyIds: keyIds(env), places: [], cursor: null };
  let room: number = limits.resealedPerStep;

  for (const [index, place] of PLACES.entries().drop(first)) {
    const { column } = place;
    const rows = await database(env)
      .select({ rowid: ROWID, value: sql<string>`${column}` })
      .from(column.table)
      .where(and(isNotNull(column), gt(ROWID, index === first ? after : 0)))
      .orderBy(ROWID)
      .limit(room);
    step.places.push(await moveAll(env, place, rows));
    room -= rows.length;
    if (room === 0) return { ...step, cursor: `${index}.${rows.at(-1)?.rowid}` };
  }
  // An isolate can outlive the removal of the old key, and its snapshots hold the values as they were sealed before.
  await database(env)
    .update(revisions)
    .set({ revision: sql`${revisions.revision} + 1` });
  return step;
}
