import type { z } from "@hono/zod-openapi";
import { ApiError } from "../platform/errors.ts";
import { describeIssue } from "../platform/routing.ts";

/** Fields whose refusal has a code of its own, which clients written for Allen expect. */
const CODES = new Map<unknown, string>([
  ["reasoningEffort", "invalid_reasoning_effort"],
  ["planMode", "invalid_plan_mode"],
  ["provider", "invalid_provider"],
  ["model", "invalid_model"],
  ["agentNames", "invalid_agent_names"],
  ["clearIncompatibleSettings", "invalid_clear_incompatible_settings"],
]);

/** A route's hook for the outcome of validation. */
export function withFieldCodes(result: { success: true } | { success: false; error: z.ZodError }): undefined {
  if (result.success) return;
  const [issue] = result.error.issues;
  const { code, message, field } = describeIssue(issue);
  throw new ApiError(400, CODES.get(issue?.path[0]) ?? code, message, field);
}
