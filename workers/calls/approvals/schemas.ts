import { z } from "@hono/zod-openapi";
import { VIAS } from "../../activity/index.ts";
import { Timestamp } from "../../platform/routing.ts";
import { APPROVAL_STATES } from "../tables.ts";

const Status = z.enum([...APPROVAL_STATES, "expired"]);

const ofTool = {
  id: z.string(),
  serverId: z.string().nullable().describe("Null for a built-in tool"),
  serverName: z.string(),
  toolName: z.string().describe("The server's own name for it"),
  createdAt: Timestamp,
};

export const Approval = z
  .object({
    ...ofTool,
    status: Status.describe("`expired` if it was not decided in time, or approved and not used in time"),
    toolDescription: z.string().describe("The server's own words"),
    arguments: z.record(z.string(), z.unknown()),
    argumentsText: z.string().describe("The JSON that the server gets, for programs that would round its numbers"),
    memberId: z.string().describe("The caller"),
    memberName: z.string(),
    via: z.enum(VIAS),
    viaName: z.string().nullable().describe("Of the key or the client"),
    agentName: z.string().nullable(),
    executionId: z.string().nullable().describe("The execution that waits for it"),
    explanation: z.string().describe("Why the call needs approval"),
    approverNames: z.array(z.string()),
    canDecide: z.boolean().describe("Whether it is pending, and this request could decide it"),
    mayAlwaysAllow: z.boolean().describe("Whether `always` would be accepted"),
    decidedByName: z.string().nullable(),
    decidedAt: Timestamp.nullable(),
    reason: z.string().nullable().describe("The approver's words"),
    usedAt: Timestamp.nullable().describe("When the call went to the server"),
    expiresAt: Timestamp,
    link: z.string(),
  })
  .openapi("Approval");
export type Approval = z.infer<typeof Approval>;

export const ApprovalQuery = z.object({
  status: z
    .enum([...Status.options, "closed"])
    .optional()
    .describe("`closed` is any but `pending`"),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z.string().max(64).optional(),
});
export type ApprovalQuery = z.infer<typeof ApprovalQuery>;

export const Denial = z.strictObject({
  reason: z.string().trim().max(2000).optional().describe("A denial's reason goes to the model"),
});

export const Consent = Denial.extend({
  always: z.boolean().optional().describe("Also allow your later calls of this tool, until its definition changes"),
});

export const StandingApproval = z.object(ofTool).openapi("StandingApproval");
export type StandingApproval = z.infer<typeof StandingApproval>;
