import { z } from "@hono/zod-openapi";
import { Moment, Timestamp } from "../../platform/routing.ts";
import { DOWNLOAD_FORMATS } from "../download.ts";
import { AUDIT_ACTIONS, TARGET_KINDS } from "./actions.ts";

const NameThen = z.string().nullable().describe("As it was at the time");

export const AuditEvent = z
  .object({
    id: z.string(),
    at: Timestamp,
    action: z.enum(AUDIT_ACTIONS),
    actorId: z.string().nullable().describe("A member's id, or null for Patchbay itself"),
    actorName: NameThen,
    keyId: z.string().nullable().describe("The API key that the request came with"),
    keyName: NameThen,
    targetKind: z.enum(TARGET_KINDS),
    targetId: z.string().describe("For a login, its server's id"),
    targetName: NameThen,
    fields: z.array(z.string()).describe("The names of what changed, never the values"),
    requestId: z.string().nullable(),
  })
  .openapi("AuditEvent");
export type AuditEvent = z.infer<typeof AuditEvent>;

const AuditFilters = z.object({
  actor: z.string().max(64).optional().describe("A member's id, or `patchbay`"),
  action: z.enum(AUDIT_ACTIONS).optional(),
  kind: z.enum(TARGET_KINDS).optional().describe("Of the target"),
  target: z.string().max(256).optional().describe("The target's id"),
  from: Moment.optional(),
  to: Moment.optional().describe("Exclusive"),
});

export const AuditQuery = AuditFilters.extend({
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z
    .string()
    .regex(/^[0-9a-f]{32}$/, "must be taken from a Link header.")
    .optional(),
});
export type AuditQuery = z.infer<typeof AuditQuery>;

export const AuditExportQuery = AuditFilters.extend({ format: z.enum(DOWNLOAD_FORMATS).default("jsonl") });
