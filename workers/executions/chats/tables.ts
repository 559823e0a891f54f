import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { inOrganization, members } from "../../accounts/tables.ts";
import type { Place, RuntimeOverrides } from "../schemas.ts";

/** A chat's settings; its turns are executions. A leak of this table reveals titles, which start as the first message. */
export const chats = sqliteTable(
  "chats",
  {
    ...inOrganization,
    id: text("id").primaryKey(),
    memberId: text("member_id")
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    title: text("title"),
    /** It stays when the agent is deleted, so that the chat does not fall to the assistant's wider reach. */
    agentId: text("agent_id"),
    mentionedAgentIds: text("mentioned_agent_ids", { mode: "json" }).$type<string[]>().notNull(),
    /** What is off and not what is on, so that a new server joins the chat. */
    disabledServerIds: text("disabled_server_ids", { mode: "json" }).$type<string[]>().notNull(),
    networkTools: integer("network_tools", { mode: "boolean" }).notNull(),
    overrides: text("overrides", { mode: "json" }).$type<RuntimeOverrides>().notNull(),
    place: text("place", { mode: "json" }).$type<Place>(),

    /** The latest turn. Whoever replaces it starts the next, so it is written before the execution exists. */
    turnId: text("turn_id"),
    isTurnSecure: integer("is_turn_secure", { mode: "boolean" }).notNull(),
    /** The turn whose conversation the latest goes on from. */
    previousId: text("previous_id"),

    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
    /** When the latest turn was claimed. */
    activeAt: integer("active_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [
    index("chats_by_member").on(table.memberId, table.activeAt, table.id),
    index("chats_by_organization").on(table.organizationId),
  ],
);

export type ChatRow = typeof chats.$inferSelect;
