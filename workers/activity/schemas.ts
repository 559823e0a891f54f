import { z } from "@hono/zod-openapi";
import { Moment, Timestamp } from "../platform/routing.ts";
import { METHODS, OUTCOMES, VIAS } from "./call-log/entry.ts";
import { DOWNLOAD_FORMATS } from "./download.ts";

export { AuditEvent, AuditExportQuery, AuditQuery } from "./audit/schemas.ts";

export const CallEntry = z
  .object({
    id: z.string(),
    at: Timestamp.describe("When it was answered"),
    memberId: z.string(),
    memberName: z.string(),
    via: z.enum(VIAS).describe("An API key, an OAuth client, the dashboard's tool runner, or an execution"),
    viaId: z.string().nullable().describe("The id of the key, or of the client's grant"),
    viaName: z.string().nullable(),
    agentName: z.string().nullable(),
    method: z.enum(METHODS),
    serverId: z.string().nullable(),
    serverName: z.string().nullable().describe("For a denied call, as the caller wrote it"),
    toolName: z.string().nullable().describe("The server's own name of the tool or prompt. Null for a resource"),
    decision: z.enum(["allow", "ask", "deny"]),
    reason: z.string().describe("Of the decision. A member reads `unknown` where their client was told no more"),
    outcome: z.enum(OUTCOMES),
    errorCode: z.string().nullable().describe("Why it failed: a cause such as `timed_out`, or a JSON-RPC code"),
    durationMs: z.int(),
    requestBytes: z.int(),
    responseBytes: z.int(),
    requestId: z.string().nullable(),
    hasPayloads: z.boolean().describe("Whether its arguments and result were kept"),
    executionId: z.string().nullable().describe("The execution that made it"),
  })
  .openapi("CallEntry");
export type CallEntry = z.infer<typeof CallEntry>;

const Payload = z.object({ text: z.string().describe("JSON, with known secrets masked"), isCut: z.boolean() });

export const CallDetail = z
  .object({ ...CallEntry.shape, arguments: Payload.nullable(), result: Payload.nullable() })
  .openapi("CallDetail");
export type CallDetail = z.infer<typeof CallDetail>;

const CallFilters = z.object({
  server: z.string().max(256).optional().describe("A server's name"),
  tool: z.string().max(256).optional().describe("The server's own name of a tool or prompt"),
  outcome: z.enum(OUTCOMES).optional(),
  member: z.string().max(64).optional().describe("A member's id. Only admins can name another's"),
  requestId: z.guid("must be a request id, as an error cites it.").toLowerCase().optional(),
  from: Moment.optional(),
  to: Moment.optional().describe("Exclusive"),
});

export const CallQuery = CallFilters.extend({
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z
    .string()
    .regex(/^[0-9]{1,16}$/, "must be taken from a Link header.")
    .optional(),
});
export type CallQuery = z.infer<typeof CallQuery>;

export const CallExportQuery = CallFilters.extend({ format: z.enum(DOWNLOAD_FORMATS).default("jsonl") });

export const SummaryQuery = z.object({ range: z.enum(["24h", "7d", "30d"]).default("24h") });
export type SummaryRange = z.infer<typeof SummaryQuery>["range"];

const Counts = z.object({ calls: z.int(), errors: z.int().describe("Outcomes `tool_error` and `failed`") });
const Denied = z.int().describe("Counted in `calls`, and not in `errors`");
const ToolUse = Counts.extend({ serverName: z.string(), toolName: z.string(), averageMs: z.int(), maxMs: z.int() });

export const ActivitySummary = z
  .object({
    range: SummaryQuery.shape.range.unwrap(),
    bucketSeconds: z.int(),
    totals: Counts.extend({ denied: Denied, averageMs: z.int().nullable().describe("Of the calls that were allowed") }),
    buckets: z
      .array(Counts.extend({ at: Timestamp.describe("Its start"), denied: Denied }))
      .describe("Oldest first, with no gaps. The last ends with the current hour"),
    slowest: z.array(ToolUse).describe("Five tools, by average duration"),
    mostUsed: z.array(ToolUse).describe("Five tools, by calls"),
  })
  .openapi("ActivitySummary");
export type ActivitySummary = z.infer<typeof ActivitySummary>;
