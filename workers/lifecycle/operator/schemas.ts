import { z } from "@hono/zod-openapi";
import { limits } from "../../platform/limits.ts";
import { Timestamp } from "../../platform/routing.ts";

function limit(most: number, meaning: string): z.ZodNullable<z.ZodInt> {
  const problem = `must be a whole number from 0 to ${most}.`;
  return z.int(problem).min(0, problem).max(most, problem).nullable().describe(meaning);
}

const settings = {
  serverLimit: limit(limits.serversPerOrganization, "Null leaves the most that any organization can have"),
  executionLimit: limit(limits.maxExecutionLimit, "Executions that have not ended, children included. Null sets none"),
  hasRunner: z.boolean().describe("Whether it may use local servers, repositories and System Tools"),
};

export const OrganizationLimits = z
  .object({
    ...settings,
    serverCount: z.int(),
    executionCount: z.int().describe("Those that have not ended"),
  })
  .openapi("OrganizationLimits");
export type OrganizationLimits = z.infer<typeof OrganizationLimits>;

export const LimitChanges = z.strictObject(settings).partial().openapi("LimitChanges");
export type LimitChanges = z.infer<typeof LimitChanges>;

export const HostedOrganization = z
  .object({
    id: z.string(),
    name: z.string(),
    isOperator: z.boolean(),
    ownerEmails: z.array(z.string()).describe(`The first ${limits.listedOwners}, as they entered them`),
    createdAt: Timestamp,
    memberCount: z.int(),
    ...OrganizationLimits.shape,
    runnerFixedBecause: z.string().nullable().describe("Why `hasRunner` cannot be changed, if it cannot"),
    suspension: z.object({ since: Timestamp, reason: z.string() }).nullable(),
  })
  .openapi("HostedOrganization");
export type HostedOrganization = z.infer<typeof HostedOrganization>;

export const OrganizationQuery = z.object({
  q: z.string().trim().max(320).optional().describe("A part of the name or of an owner's address, or the whole id"),
  state: z.enum(["active", "suspended"]).optional(),
  limit: z.coerce.number().int().min(1).max(100).default(50),
  cursor: z
    .string()
    .regex(/^\d{1,15}_[\w-]{1,64}$/, "must come from a Link header.")
    .optional(),
});
export type OrganizationQuery = z.infer<typeof OrganizationQuery>;

export const NewSuspension = z
  .strictObject({
    reason: z
      .string("must say why, for the organization's members.")
      .trim()
      .min(1, "must say why, for the organization's members.")
      .max(limits.suspensionReasonLength, `must have at most ${limits.suspensionReasonLength} characters.`)
      .describe("Its members read this, in the dashboard and in errors"),
  })
  .openapi("NewSuspension");
