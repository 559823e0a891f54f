import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { inOrganization, members, ownedRecord } from "../accounts/tables.ts";

export const AGENT_TYPES = ["team", "technical"] as const;
export const REASONING_EFFORTS = ["off", "low", "medium", "high", "max"] as const;
export const ORIGINS = ["system", "user", "import"] as const;

/** The server's own names of tools, by the server's name. */
export type ToolsByServer = Record<string, string[]>;

/** What agents and teams both have. */
const named = {
  ...ownedRecord,
  displayName: text("display_name").notNull(),
  description: text("description").notNull(),
  /** `system` marks a built-in one. */
  origin: text("origin", { enum: ORIGINS }).notNull(),
  createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
  updatedAt: integer("updated_at", { mode: "timestamp_ms" }).notNull(),
};

export const teams = sqliteTable(
  "teams",
  {
    ...named,
    mission: text("mission").notNull(),
    /** The only record of who leads, so there cannot be two. The lead is one of the team's agents. */
    leadId: text("lead_id").notNull(),
    parentId: text("parent_id"),
  },
  (table) => [uniqueIndex("teams_by_name").on(table.organizationId, table.name)],
);

export const agents = sqliteTable(
  "agents",
  {
    ...named,
    type: text("type", { enum: AGENT_TYPES }).notNull(),
    icon: text("icon").notNull(),
    color: text("color").notNull(),
    /** Its instructions. */
    system: text("system").notNull(),
    personality: text("personality").notNull(),
    capabilities: text("capabilities", { mode: "json" }).$type<string[]>().notNull(),
    canTrigger: text("can_trigger", { mode: "json" }).$type<string[]>().notNull(),
    /** Null once it is deleted. */
    teamId: text("team_id"),
    spawnTargetIds: text("spawn_target_ids", { mode: "json" }).$type<string[]>().notNull(),

    provider: text("provider").notNull(),
    model: text("model").notNull(),
    reasoningEffort: text("reasoning_effort", { enum: REASONING_EFFORTS }),
    planMode: integer("plan_mode", { mode: "boolean" }).notNull(),

    systemTools: text("system_tools", { mode: "json" }).$type<string[]>().notNull(),
    /** Grants go by id, so a server that takes a deleted one's name inherits none. */
    serverIds: text("server_ids", { mode: "json" }).$type<string[]>().notNull(),
    /** These go by name. They grant nothing, and so may outlive a selection or a server. */
    disabledTools: text("disabled_tools", { mode: "json" }).$type<ToolsByServer>().notNull(),
    allowedTools: text("allowed_tools", { mode: "json" }).$type<ToolsByServer>().notNull(),
    pinnedTools: text("pinned_tools", { mode: "json" }).$type<ToolsByServer>().notNull(),

    sourceRepoId: text("source_repo_id"),
    sourceFile: text("source_file"),
    /** SHA-256 of the file's content. */
    sourceSha: text("source_sha"),

    deletedAt: integer("deleted_at", { mode: "timestamp_ms" }),
    restoredAt: integer("restored_at", { mode: "timestamp_ms" }),
  },
  (table) => [
    uniqueIndex("agents_by_name").on(table.organizationId, table.name),
    index("agents_by_team").on(table.teamId),
  ],
);

/** What a member was last shown of an import or a resync. */
export const importPreviews = sqliteTable(
  "import_previews",
  {
    ...inOrganization,
    memberId: text("member_id")
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    /** A repository's id, or for a resync the agent's. */
    subjectId: text("subject_id").notNull(),
    tokens: text("tokens", { mode: "json" }).$type<[agentName: string, token: string][]>().notNull(),
    expiresAt: integer("expires_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.memberId, table.subjectId] }),
    index("import_previews_by_organization").on(table.organizationId),
  ],
);

export type TeamRow = typeof teams.$inferSelect;
export type AgentRow = typeof agents.$inferSelect;
