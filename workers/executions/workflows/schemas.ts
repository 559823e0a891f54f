import { z } from "@hono/zod-openapi";
import { Timestamp } from "../../platform/routing.ts";
import { Budget, ParsedWorkflow, PlaceChoice, Values } from "../schemas.ts";
import type { InputField } from "./definition.ts";

export const WorkflowSource = z.strictObject({
  yaml: z.string().optional().describe("The definition as YAML or JSON text"),
  parsed: z.unknown().optional().describe("Or else as an object"),
});
export type WorkflowSource = z.infer<typeof WorkflowSource>;

export const WorkflowChange = WorkflowSource.extend({
  expectedVersion: z.int().optional().describe("The change is refused if the workflow is at another version"),
});
export type WorkflowChange = z.infer<typeof WorkflowChange>;

export const Validation = z
  .object({
    valid: z.boolean(),
    errors: z.array(z.string()),
    warnings: z.array(z.string()),
    findings: z
      .array(
        z.object({
          severity: z.enum(["error", "warning"]),
          path: z.array(z.union([z.string(), z.int()])),
          message: z.string(),
          line: z.int().optional(),
        }),
      )
      .describe("The errors and warnings again, in parts"),
    parsed: ParsedWorkflow.optional().describe("If it has the form of a workflow"),
  })
  .openapi("WorkflowValidation");
export type Validation = z.infer<typeof Validation>;

export const WorkflowSummary = z
  .object({
    id: z.string(),
    name: z.string(),
    description: z.string(),
    version: z.int().describe("Rises with each change"),
    input: z.custom<Record<string, InputField>>().openapi({ type: "object" }),
    nodeCount: z.int(),
    agentNames: z.array(z.string()).describe("Those that its nodes run"),
    ownerId: z.string().describe("A member's id"),
    ownerName: z.string(),
    canManage: z.boolean().describe("Whether the caller may change it"),
    createdAt: Timestamp,
    updatedAt: Timestamp,
  })
  .openapi("WorkflowSummary");
export type WorkflowSummary = z.infer<typeof WorkflowSummary>;

export const Workflow = WorkflowSummary.extend({ yaml: z.string(), parsed: ParsedWorkflow }).openapi("Workflow");
export type Workflow = z.infer<typeof Workflow>;

export const WorkflowRun = PlaceChoice.extend({
  workflowId: z.string().max(64).describe("Its id or its name"),
  input: Values.nullish(),
  limits: Budget.partial().optional(),
}).openapi("WorkflowRun");
export type WorkflowRun = z.infer<typeof WorkflowRun>;
