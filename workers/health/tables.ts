import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { ofServer } from "../servers/tables.ts";

/** An outage. It is in D1, so that it is written in one batch with the server's status and its notification. */
export const incidents = sqliteTable(
  "incidents",
  {
    ...ofServer,
    id: text("id").primaryKey(),
    startedAt: integer("started_at", { mode: "timestamp_ms" }).notNull(),
    endedAt: integer("ended_at", { mode: "timestamp_ms" }),
    ending: text("ending", { enum: ["recovered", "disabled"] }),
    cause: text("cause").notNull(),
    code: text("code").notNull(),
    /** What people last heard of the server. A new incident takes it over from the one before. */
    told: text("told", { enum: ["failed", "recovered", "flapping"] }).notNull(),
  },
  (table) => [
    index("incidents_by_server").on(table.serverId, table.startedAt),
    index("incidents_by_end").on(table.endedAt),
    uniqueIndex("incidents_one_open").on(table.serverId).where(sql`ended_at is null`),
  ],
);

export type IncidentRow = typeof incidents.$inferSelect;
