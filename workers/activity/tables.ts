import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { AuditAction, TargetKind } from "./audit/actions.ts";

/** Only for the foreign key: accounts, which owns the table, comes later in the order of features. */
const organizations = sqliteTable("organizations", { id: text("id").primaryKey() });

/** Holds names and never values. Actors and targets are copied in, so that an event outlives both. */
export const auditEvents = sqliteTable(
  "audit_events",
  {
    organizationId: text("organization_id")
      .notNull()
      .references(() => organizations.id, { onDelete: "cascade" }),
    /** Starts with the time, so one index serves order, paging, a range of dates and retention. */
    id: text("id").notNull(),
    action: text("action").$type<AuditAction>().notNull(),
    /** A member's id, or null for Patchbay itself. */
    actorId: text("actor_id"),
    actorName: text("actor_name"),
    keyId: text("key_id"),
    keyName: text("key_name"),
    targetKind: text("target_kind").$type<TargetKind>().notNull(),
    targetId: text("target_id").notNull(),
    targetName: text("target_name"),
    fields: text("fields", { mode: "json" }).$type<string[]>().notNull(),
    requestId: text("request_id"),
  },
  (table) => [
    primaryKey({ columns: [table.organizationId, table.id] }),
    index("audit_events_by_actor").on(table.organizationId, table.actorId, table.id),
    index("audit_events_by_action").on(table.organizationId, table.action, table.id),
    index("audit_events_by_kind").on(table.organizationId, table.targetKind, table.id),
    index("audit_events_by_target").on(table.organizationId, table.targetId, table.id),
  ],
);

/** The `ActivityLog`s that hold anything. A row outlives its organization until the log is emptied, so it refers to nothing. */
export const activityLogs = sqliteTable(
  "activity_logs",
  {
    organizationId: text("organization_id").primaryKey(),
    /** When its alarm should ring. Cron sweeps a log that is late. */
    dueAt: integer("due_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [index("activity_logs_by_due").on(table.dueAt)],
);
