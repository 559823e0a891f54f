import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { members } from "../accounts/tables.ts";
import { logins } from "../credentials/tables.ts";
import { ofServer } from "../servers/tables.ts";

/** Begins the hash of a member's catalog that is older than a held change, until that member's next listing. */
export const OVERTAKEN = "overtaken-";

export const catalogs = sqliteTable(
  "catalogs",
  {
    ...ofServer,
    /** Null for the catalog that a server's shared credentials see. */
    loginId: text("login_id").references(() => logins.id, { onDelete: "cascade" }),
    /** Of the overview and the entries together, so a catalog that is cached under it is never stale. */
    hash: text("hash").notNull(),
    protocolVersion: text("protocol_version").notNull(),
    /** JSON: what the server says of itself. */
    overview: text("overview").notNull(),
    /** JSON: the hashes of its definitions, in the server's order. */
    entries: text("entries").notNull(),
  },
  (table) => [
    index("catalogs_by_server").on(table.serverId, table.loginId),
    index("catalogs_by_login").on(table.loginId),
    index("catalogs_by_organization").on(table.organizationId),
  ],
);

/** One tool, prompt, resource or template. A whole catalog would not fit a row. */
export const definitions = sqliteTable(
  "definitions",
  {
    ...ofServer,
    hash: text("hash").notNull(),
    kind: text("kind", { enum: ["tools", "prompts", "resources", "resourceTemplates"] }).notNull(),
    /** The server's own name for it, or its URI. */
    name: text("name").notNull(),
    json: text("json").notNull(),
    /** Why it is withheld from clients. */
    problem: text("problem"),
  },
  (table) => [primaryKey({ columns: [table.serverId, table.hash] })],
);

export type Definition = Pick<typeof definitions.$inferSelect, "kind" | "name" | "json" | "problem">;

/** The reviewed fields of a tool, for as long as a baseline or a change refers to them. */
export const toolVersions = sqliteTable(
  "tool_versions",
  {
    ...ofServer,
    fingerprint: text("fingerprint").notNull(),
    name: text("name").notNull(),
    json: text("json").notNull(),
    /** When a member's first listing brought it in, unreported. Zero if it came with a change. */
    unreportedSince: integer("unreported_since").notNull(),
  },
  (table) => [primaryKey({ columns: [table.serverId, table.fingerprint] })],
);

/** The tools that were listed last. Kept by member and not by login, so that logging in again hides no change. */
export const toolBaselines = sqliteTable(
  "tool_baselines",
  {
    ...ofServer,
    /** Null for a server's shared credentials. */
    memberId: text("member_id").references(() => members.id, { onDelete: "cascade" }),
    /** JSON, sorted. */
    fingerprints: text("fingerprints").notNull(),
    listedAt: integer("listed_at").notNull(),
  },
  (table) => [
    index("tool_baselines_by_server").on(table.serverId, table.memberId),
    index("tool_baselines_by_member").on(table.memberId),
  ],
);

export const CHANGE_STATES = ["held", "accepted", "withdrawn"] as const;

export const toolChanges = sqliteTable(
  "tool_changes",
  {
    ...ofServer,
    /** Sorts by time, within its server. */
    id: text("id").notNull(),
    name: text("name").notNull(),
    /** Fingerprints. The first is null for a new tool, and the second for a removed one. */
    before: text("before"),
    after: text("after"),
    state: text("state", { enum: CHANGE_STATES }).notNull(),
    detectedAt: integer("detected_at", { mode: "timestamp_ms" }).notNull(),
    acceptedAt: integer("accepted_at", { mode: "timestamp_ms" }),
    acceptedBy: text("accepted_by").references(() => members.id, { onDelete: "set null" }),
  },
  (table) => [
    primaryKey({ columns: [table.serverId, table.id] }),
    index("tool_changes_by_state").on(table.serverId, table.state, table.id),
  ],
);
