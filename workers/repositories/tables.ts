import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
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

/** It outlives its owner and its repository until its files in R2 are gone, and counts as deleted without either. */
export const workspaces = sqliteTable(
  "workspaces",
  {
    id: text("id").primaryKey(),
    organizationId: text("organization_id").notNull(),
    ownerId: text("owner_id").references(() => members.id, { onDelete: "set null" }),
    repositoryId: text("repository_id").references(() => repositories.id, { onDelete: "set null" }),
    name: text("name").notNull(),
    branch: text("branch").notNull(),
    baseCommit: text("base_commit").notNull(),
    /** The commits at which its history is cut off. */
    roots: text("roots", { mode: "json" }).$type<string[]>().notNull(),
    /** The newest that is saved. Null until the base is. */
    snapshot: text("snapshot"),
    /** Names the pack in R2 that leads from the base to the snapshot. Null before the first change. */
    changesId: text("changes_id"),
    pushedCommit: text("pushed_commit"),
    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
    updatedAt: integer("updated_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [
    index("workspaces_by_organization").on(table.organizationId),
    index("workspaces_by_owner").on(table.ownerId),
    index("workspaces_by_repository").on(table.repositoryId),
  ],
);

export type WorkspaceRow = typeof workspaces.$inferSelect;
