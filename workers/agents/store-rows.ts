import { getTableColumns, sql } from "drizzle-orm";
import { chunksOf } from "../platform/chunks.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import type { agents, teams } from "./tables.ts";

/**
 * Inserts or replaces rows, which travel as JSON: a statement takes 100 parameters, and those would hold three agents.
 * A column that a row leaves undefined keeps its stored value.
 */
export function storeRows(env: Env, table: typeof agents | typeof teams, rows: object[]): Statement[] {
  const columns = Object.entries(getTableColumns(table));
  const encoded = rows.map((row) => {
    const values = new Map(Object.entries(row));
    const pairs = columns.map(([key, column]) => {
      const value = values.get(key);
      return [key, value === undefined || value === null ? value : column.mapToDriverValue(value)];
    });
    return Object.fromEntries(pairs);
  });
  const selected = columns.map(([key, column]) => {
    const path = sql.raw(`'$.${key}'`);
    const stored = sql`(select ${column} from ${table} where ${table.id} = given.value ->> '$.id')`;
    return sql`iif(json_type(given.value, ${path}) is null, ${stored}, given.value ->> ${path})`;
  });
  const set = Object.fromEntries(columns.map(([key, { name }]) => [key, sql`excluded.${sql.identifier(name)}`]));
  return chunksOf(encoded).map((chunk) =>
    database(env)
      .insert(table)
      // Without a `where`, SQLite would read `on conflict` as the start of a join.
      .select(sql`select ${sql.join(selected, sql`, `)} from json_each(${chunk}) as given where true`)
      .onConflictDoUpdate({ target: table.id, set }),
  );
}
