import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { inOrganization, members } from "../accounts/tables.ts";
import { type Details, KINDS, type SharedKind, type WebhookEvent } from "./kinds.ts";

export const WEBHOOK_FORMATS = ["standard", "slack"] as const;
export const DELIVERY_STATES = ["pending", "delivered", "failed"] as const;

export const notifications = sqliteTable(
  "notifications",
  {
    /** Gives the order, since several can have one timestamp. */
    number: integer("number").primaryKey(),
    ...inOrganization,
    id: text("id").notNull().unique(),
    /** Names what happened, so that it is told once. */
    occasion: text("occasion").notNull(),
    kind: text("kind", { enum: KINDS }).notNull(),
    message: text("message").notNull(),
    /** Follows `PUBLIC_URL`, which may change. */
    path: text("path").notNull(),
    /** No reference: a notification outlives its server. */
    serverId: text("server_id"),
    serverName: text("server_name"),
    details: text("details", { mode: "json" }).$type<Details>().notNull(),
    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [
    uniqueIndex("notifications_once").on(table.organizationId, table.occasion),
    index("notifications_by_age").on(table.createdAt),
  ],
);

/** A notification in one member's inbox. */
export const inboxEntries = sqliteTable(
  "inbox_entries",
  {
    memberId: text("member_id")
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    number: integer("number")
      .notNull()
      .references(() => notifications.number, { onDelete: "cascade" }),
    /** Shown only while the member is an admin. */
    asAdmin: integer("as_admin", { mode: "boolean" }).notNull(),
    isRead: integer("is_read", { mode: "boolean" }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.memberId, table.number] }),
    index("inbox_entries_by_notification").on(table.number),
    index("inbox_entries_by_state").on(table.memberId, table.isRead, table.number),
  ],
);

export const webhooks = sqliteTable(
  "webhooks",
  {
    ...inOrganization,
    id: text("id").primaryKey(),
    name: text("name").notNull(),
    /** All that is shown of the URL. */
    origin: text("origin").notNull(),
    format: text("format", { enum: WEBHOOK_FORMATS }).notNull(),
    /** Null for all, those of later versions included. */
    kinds: text("kinds", { mode: "json" }).$type<SharedKind[]>(),
    enabled: integer("enabled", { mode: "boolean" }).notNull(),
    /** Why Patchbay switched it off. */
    problem: text("problem"),
    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
    updatedAt: integer("updated_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [index("webhooks_by_organization").on(table.organizationId)],
);

export type WebhookRow = typeof webhooks.$inferSelect;

const ofWebhook = {
  ...inOrganization,
  webhookId: text("webhook_id")
    .notNull()
    .references(() => webhooks.id, { onDelete: "cascade" }),
};

/** A leak of this table, without `SEALING_KEYS`, reveals the lengths of URLs. */
export const webhookSecrets = sqliteTable(
  "webhook_secrets",
  {
    ...ofWebhook,
    field: text("field", { enum: ["url", "signingSecret", "previousSigningSecret"] }).notNull(),
    sealed: text("sealed").notNull(),
    /** Who typed the URL, or was shown the signing secret. */
    enteredBy: text("entered_by").references(() => members.id, { onDelete: "set null" }),
    enteredAt: integer("entered_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.webhookId, table.field] }),
    index("webhook_secrets_by_organization").on(table.organizationId),
  ],
);

/** `status` is null where no answer came, and `error` where the receiver accepted. */
export type Attempt = { at: string; status: number | null; durationMs: number; error: string | null };

/** Both a webhook's queue and its log. */
export const webhookDeliveries = sqliteTable(
  "webhook_deliveries",
  {
    number: integer("number").primaryKey(),
    ...ofWebhook,
    /** The notification's, which is sent as `webhook-id`. */
    id: text("id").notNull(),
    /** Deliveries with one subject, such as a server, go out in order. */
    subject: text("subject").notNull(),
    event: text("event", { mode: "json" }).$type<WebhookEvent>().notNull(),
    state: text("state", { enum: DELIVERY_STATES }).notNull(),
    attempts: text("attempts", { mode: "json" }).$type<Attempt[]>().notNull(),
    /** Set while it is pending. Cron wakes a sender that is late. */
    dueAt: integer("due_at", { mode: "timestamp_ms" }),
    /** Renewed by a redelivery. Retries and retention count from here. */
    queuedAt: integer("queued_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [
    uniqueIndex("webhook_deliveries_once").on(table.webhookId, table.id),
    index("webhook_deliveries_in_order").on(table.webhookId, table.number),
    index("webhook_deliveries_queue").on(table.webhookId, table.number).where(sql`due_at is not null`),
    index("webhook_deliveries_by_subject").on(table.organizationId, table.subject, table.dueAt),
    index("webhook_deliveries_by_due").on(table.dueAt),
    index("webhook_deliveries_by_age").on(table.queuedAt),
  ],
);

export type DeliveryRow = typeof webhookDeliveries.$inferSelect;
