import { z } from "@hono/zod-openapi";
import { DisplayName, Timestamp } from "../platform/routing.ts";
import { orSentBack, type ReadOnly, readOnlyFields } from "../platform/sent-back.ts";
import { KINDS, SHARED_KINDS } from "./kinds.ts";
import { DELIVERY_STATES, WEBHOOK_FORMATS } from "./tables.ts";

export const PageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z.uuid("must come from a Link header.").optional(),
});
export type PageQuery = z.infer<typeof PageQuery>;

export const InboxQuery = PageQuery.extend({ unread: z.enum(["true", "false"]).optional() });
export type InboxQuery = z.infer<typeof InboxQuery>;

export const Notification = z
  .object({
    id: z.string(),
    kind: z.enum(KINDS),
    serverId: z.string().optional(),
    serverName: z.string().optional(),
    message: z.string().describe("May quote a server, so show it as plain text"),
    link: z.string().describe("Where to see or fix it"),
    details: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null(), z.array(z.string())])),
    read: z.boolean(),
    createdAt: Timestamp,
  })
  .openapi("Notification");
export type Notification = z.infer<typeof Notification>;

export const UnreadCount = z.object({ count: z.int() }).openapi("UnreadCount");

const Format = z.enum(WEBHOOK_FORMATS);
const Kinds = z
  .array(z.enum(SHARED_KINDS))
  .min(1, "must name a kind, or be null for all.")
  .overwrite((kinds) => [...new Set(kinds)])
  .nullable()
  .describe("Null for all, those of later versions included");

const fields = z.strictObject({
  name: DisplayName,
  url: z.string().trim().max(2048).describe("Write-only, since it may hold a secret"),
  format: Format.optional().describe("By default `standard`"),
  kinds: Kinds.optional(),
  enabled: z.boolean().optional().describe("Switching it off ends its pending deliveries"),
});

export const NewWebhook = fields.openapi("NewWebhook");
export type NewWebhook = z.infer<typeof NewWebhook>;

const Attempt = z
  .object({
    at: Timestamp,
    status: z.int().nullable().describe("Null if no answer came"),
    durationMs: z.number(),
    error: z.string().nullable().describe("Null if the receiver accepted it"),
  })
  .openapi("DeliveryAttempt");

export const Delivery = z
  .object({
    id: z.string().describe("The notification's id, which is sent as `webhook-id`"),
    type: z.enum([...KINDS, "webhook.test"]),
    serverName: z.string().optional(),
    message: z.string(),
    state: z.enum(DELIVERY_STATES),
    attempts: z.array(Attempt).describe("Oldest first"),
    nextAttemptAt: Timestamp.nullable(),
    createdAt: Timestamp,
  })
  .openapi("Delivery");
export type Delivery = z.infer<typeof Delivery>;

export const Webhook = z
  .object({
    id: z.string(),
    name: z.string(),
    origin: z.string().describe("The URL without its path"),
    format: Format,
    kinds: Kinds,
    enabled: z.boolean(),
    problem: z.string().nullable().describe("Why Patchbay switched it off"),
    lastAttempt: z.union([Attempt, z.null()]).describe("Of the newest delivery that has been tried"),
    createdAt: Timestamp,
    updatedAt: Timestamp,
  })
  .openapi("Webhook");
export type Webhook = z.infer<typeof Webhook>;

export const WEBHOOK_READ_ONLY: ReadOnly<Webhook> = {
  noun: "webhook",
  fields: readOnlyFields(Webhook, fields),
  observed: ["lastAttempt"],
};

export const WebhookChanges = orSentBack(fields.partial(), WEBHOOK_READ_ONLY).openapi("WebhookChanges");
export type WebhookChanges = z.infer<typeof WebhookChanges>;

export const WebhookWithSecret = Webhook.extend({
  secret: z.string().describe("Signs its deliveries. It is shown this once"),
}).openapi("WebhookWithSecret");
export type WebhookWithSecret = z.infer<typeof WebhookWithSecret>;
