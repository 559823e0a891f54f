import { integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { ownedRecord } from "../../accounts/tables.ts";
import type { Definition } from "./definition.ts";

/** A leak of this table reveals each workflow's prompts. */
export const workflows = sqliteTable(
  "workflows",
  {
    ...ownedRecord,
    /** Rises with each change. */
    version: integer("version").notNull(),
    /** As its author wrote it, comments included. */
    yaml: text("yaml").notNull(),
    definition: text("definition", { mode: "json" }).$type<Definition>().notNull(),
    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
    updatedAt: integer("updated_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [uniqueIndex("workflows_by_name").on(table.organizationId, table.name)],
);

export type WorkflowRow = typeof workflows.$inferSelect;
