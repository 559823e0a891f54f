import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import { type DrizzleD1Database, drizzle } from "drizzle-orm/d1";
import type { RunnableQuery } from "drizzle-orm/runnable-query";
import type { Env } from "./env.ts";
import { rootCause } from "./errors.ts";
import { askStorage } from "./storage-faults.ts";

/** A query that has not run yet. D1's only transaction is a batch of these. */
export type Statement = BatchItem<"sqlite">;

/** A select that can be awaited, or join a batch. */
export type Query<Row> = RunnableQuery<Row[], "sqlite"> & PromiseLike<Row[]>;

export function database(env: Env): DrizzleD1Database {
  return drizzle(withRepeatedReads(env.DB) as D1Database);
}

/** As much of D1 as drizzle uses. A write is sent once: one that fails may have been committed. */
function withRepeatedReads(d1: D1Database): object {
  return {
    prepare: (text: string) => ({
      bind(...values: unknown[]) {
        const statement = d1.prepare(text).bind(...values);
        const isRead = /^\s*select\b/i.test(text);
        return {
          statement,
          isRead,
          run: () => askStorage(() => statement.run(), isRead),
          all: () => askStorage(() => statement.all(), isRead),
          raw: () => askStorage(() => statement.raw(), isRead),
        };
      },
    }),
    batch(bound: { statement: D1PreparedStatement; isRead: boolean }[]) {
      const statements = bound.map(({ statement }) => statement);
      const onlyReads = bound.every(({ isRead }) => isRead);
      return askStorage(() => d1.batch(statements), onlyReads);
    },
  };
}

/** `inArray` for a list of any length: D1 binds at most 100 parameters, and this takes one. */
export function isAmong(column: SQLWrapper, values: string[]): SQL {
  return sql`${column} in (select value from json_each(${JSON.stringify(values)}))`;
}

/** Whether a write was refused by a constraint on `column`, written as `table.column`. */
export function violates(error: unknown, constraint: "UNIQUE" | "NOT NULL" | "FOREIGN KEY", column = ""): boolean {
  const message = String(rootCause(error));
  return message.includes(`${constraint} constraint failed`) && message.includes(column);
}
