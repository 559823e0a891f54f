import { integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { members, ownedRecord } from "../accounts/tables.ts";

export const repositories = sqliteTable(
  "repositories",
  {
    ...ownedRecord,
    /** A git URL, or a folder's absolute path. */
    url: text("url").notNull(),
    /** Null follows the repository's default branch. */
    branch: text("branch"),
    sealedToken: text("sealed_token"),
    enteredBy: text("entered_by").references(() => members.id, { onDelete: "set null" }),
    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
    updatedAt: integer("updated_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [uniqueIndex("repositories_by_name").on(table.organizationId, table.name)],
);

export type RepositoryRow = typeof repositories.$inferSelect;

/** The record of a zip in R2. It outlives its organization until the zip is gone, so it refers to nothing. */
export const bundles = sqliteTable("bundles", {
  id: text("id").primaryKey(),
  organizationId: text("organization_id").notNull(),
  originalName: text("original_name").notNull(),
  entry: text("entry").notNull(),
  candidateEntries: text("candidate_entries", { mode: "json" }).$type<string[]>().notNull(),
  uploadedAt: integer("uploaded_at", { mode: "timestamp_ms" }).notNull(),
  /** Null while a server uses it. */
  expiresAt: integer("expires_at", { mode: "timestamp_ms" }),
});

export type BundleRow = typeof bundles.$inferSelect;
