import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Decision } from "../access/index.ts";
import { forMembersTool } from "../access/tables.ts";
import type { Series } from "../activity/index.ts";

export const APPROVAL_STATES = ["pending", "approved", "denied"] as const;

/** A call that waits for a person, or did. A leak of this table reveals the arguments of those calls. */
export const approvals = sqliteTable(
  "approvals",
  {
    ...forMembersTool,
    via: text("via").$type<Series["via"]>().notNull(),
    /** The key or the client's grant that made the call. */
    viaId: text("via_id"),
    viaName: text("via_name"),
    agentName: text("agent_name"),
    /** The execution that waits for it. */
    executionId: text("execution_id"),
    toolDescription: text("tool_description").notNull(),
    /** Why it had to be asked for. */
    rule: text("rule").$type<Decision["reason"]>().notNull(),
    /** A hash of all that it covers: caller, server, the tool's definition, and arguments. */
    callKey: text("call_key").notNull(),
    /** The same, for as long as a repeat of the call belongs to it. Being unique, it makes racing repeats share one. */
    openKey: text("open_key"),
    state: text("state", { enum: APPROVAL_STATES }).notNull(),
    decidedByName: text("decided_by_name"),
    decidedAt: integer("decided_at", { mode: "timestamp_ms" }),
    /** The approver's words. */
    reason: text("reason"),
    usedAt: integer("used_at", { mode: "timestamp_ms" }),
    /** How many requests it has let through: one, and another for each answer to a server's question. */
    rounds: integer("rounds").notNull(),
    expiresAt: integer("expires_at", { mode: "timestamp_ms" }).notNull(),
    argumentBytes: integer("argument_bytes").notNull(),
    /** JSON, as it is shown and as it is sent. Last, so that reading the other columns skips it. */
    arguments: text("arguments").notNull(),
  },
  (table) => [
    uniqueIndex("approvals_by_call").on(table.openKey),
    index("approvals_by_organization").on(table.organizationId, table.id),
    index("approvals_by_member").on(table.memberId, table.state, table.expiresAt),
    index("approvals_by_server").on(table.serverId),
    index("approvals_by_execution").on(table.executionId),
    index("approvals_by_expiry").on(table.expiresAt),
  ],
);

export type ApprovalRow = typeof approvals.$inferSelect;
