import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { inOrganization, members } from "../accounts/tables.ts";
import { servers } from "../servers/tables.ts";

/** The columns that say whose consent is for which tool. */
export const forMembersTool = {
  ...inOrganization,
  id: text("id").primaryKey(),
  memberId: text("member_id")
    .notNull()
    .references(() => members.id, { onDelete: "cascade" }),
  /** Null for a built-in tool. */
  serverId: text("server_id").references(() => servers.id, { onDelete: "cascade" }),
  serverName: text("server_name").notNull(),
  toolName: text("tool_name").notNull(),
  definitionKey: text("definition_key").notNull(),
  createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
};

/** A member's "always allow this tool". */
export const standingApprovals = sqliteTable("standing_approvals", forMembersTool, (table) => [
  uniqueIndex("standing_approvals_by_tool").on(table.memberId, table.serverName, table.toolName),
  index("standing_approvals_by_organization").on(table.organizationId),
  index("standing_approvals_by_server").on(table.serverId),
]);
