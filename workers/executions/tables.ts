import { sql } from "drizzle-orm";
import { index, integer, real, sqliteTable, text } from "drizzle-orm/sqlite-core";

export { chats } from "./chats/tables.ts";
export { workflows } from "./workflows/tables.ts";

export const STATUSES = ["queued", "running", "waiting_for_input", "completed", "failed", "cancelled"] as const;
export type Status = (typeof STATUSES)[number];

/**
 * What lists and cron need of an execution; its object has the rest. The row refers to nothing, since it must outlive
 * its member and its organization until the object is emptied. A leak of this table reveals the start of each prompt.
 */
export const executions = sqliteTable(
  "executions",
  {
    /** It starts with its time. */
    id: text("id").primaryKey(),
    organizationId: text("organization_id").notNull(),
    memberId: text("member_id").notNull(),
    kind: text("kind", { enum: ["agent", "workflow"] }).notNull(),
    agentName: text("agent_name"),
    workflowId: text("workflow_id"),
    workflowName: text("workflow_name"),
    chatId: text("chat_id"),
    parentId: text("parent_id"),
    rootId: text("root_id").notNull(),
    /** The agent, or the agent of the key, that started it. */
    spawnerId: text("spawner_id"),
    title: text("title").notNull(),
    status: text("status", { enum: STATUSES }).notNull(),

    /** These four leave out its children. */
    inputTokens: integer("input_tokens").notNull().default(0),
    outputTokens: integer("output_tokens").notNull().default(0),
    knownCost: real("known_cost").notNull().default(0),
    isPriced: integer("is_priced", { mode: "boolean" }).notNull().default(true),

    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
    completedAt: integer("completed_at", { mode: "timestamp_ms" }),
    /** When cron wakes it, in case its alarm or a hook was lost. Null once it has ended. */
    dueAt: integer("due_at", { mode: "timestamp_ms" }),
    /** The organization's revision at its last step. After another, what it waits for may have come, or been revoked. */
    revision: integer("revision"),
    /** When it is deleted. Until then, a time in the past hides it. */
    expiresAt: integer("expires_at", { mode: "timestamp_ms" }),
  },
  (table) => [
    index("executions_by_organization").on(table.organizationId, table.id),
    index("executions_unfinished").on(table.organizationId, table.completedAt).where(sql`completed_at is null`),
    index("executions_by_member").on(table.memberId, table.id),
    index("executions_by_root").on(table.rootId),
    index("executions_by_parent").on(table.parentId),
    index("executions_by_chat").on(table.chatId, table.id),
    index("executions_by_due").on(table.dueAt),
    index("executions_by_expiry").on(table.expiresAt),
  ],
);

export type ExecutionRow = typeof executions.$inferSelect;

export function hasEnded(status: Status): boolean {
  return status === "completed" || status === "failed" || status === "cancelled";
}
