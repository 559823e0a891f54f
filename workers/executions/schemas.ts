import { z } from "@hono/zod-openapi";
import { AgentSettings } from "../agents/schemas.ts";
import { REASONING_EFFORTS } from "../agents/tables.ts";
import { limits } from "../platform/limits.ts";
import { Timestamp } from "../platform/routing.ts";
import { Artifact, Values, Wait } from "./event-schemas.ts";
import { STATUSES } from "./tables.ts";
import type { Definition } from "./workflows/definition.ts";

export * from "./event-schemas.ts";

export const Prompt = z
  .string()
  .max(limits.promptLength, `must have at most ${limits.promptLength} characters.`)
  .refine((text) => text.trim() !== "", "must not be empty.");

/** Null, like a missing field, leaves the choice to the next layer. */
export const RuntimeOverrides = z.strictObject({
  provider: AgentSettings.shape.provider.nullable(),
  model: AgentSettings.shape.model.nullable(),
  reasoningEffort: AgentSettings.shape.reasoningEffort,
  planMode: AgentSettings.shape.planMode,
});
export type RuntimeOverrides = z.infer<typeof RuntimeOverrides>;

export const Budget = z.strictObject({
  steps: z.int().min(1).max(1000).describe("Turns of the model, for each execution"),
  tokens: z.int().min(1).max(50_000_000).describe("Input and output, for an execution with all its descendants"),
  cost: z.number().positive().max(1000).describe("US dollars, likewise. Unknown prices count as nothing"),
  seconds: z.int().min(1).max(86_400).describe("Spent on models and tools, for each execution"),
  depth: z.int().min(0).max(8).describe("Levels of delegation"),
});
export type Budget = z.infer<typeof Budget>;

export const PlaceChoice = z.strictObject({
  repo_path: z.string().max(2000).nullish().describe("A registered repository's id, name, URL or folder"),
  workspace_id: z.string().max(64).nullish().describe("Without one, the repository can only be read"),
});
export type PlaceChoice = z.infer<typeof PlaceChoice>;

export const DirectRun = PlaceChoice.extend({
  prompt: Prompt,
  session_id: z.string().max(64).nullish().describe("An ended execution of yours, whose conversation goes on"),
  context_query: z.unknown().optional().describe("Ignored"),
  limits: Budget.partial().optional(),
}).openapi("DirectRun");
export type DirectRun = z.infer<typeof DirectRun>;

export const StartedRun = z.object({
  agent_name: z.string(),
  execution_id: z.string(),
  status: z.literal("running"),
  message: z.string(),
});

const Source = z.enum(["node", "chat", "agent", "default"]);
export type Source = z.infer<typeof Source>;

export const ResolvedRuntime = z.object({
  provider: z.object({ value: z.string(), source: Source }),
  model: z.object({ value: z.string(), source: Source }),
  reasoningEffort: z.object({ value: z.enum(REASONING_EFFORTS).nullable(), source: Source }),
  planMode: z.object({ value: z.boolean(), source: Source }),
});
export type ResolvedRuntime = z.infer<typeof ResolvedRuntime>;

export const Place = z.object({
  repositoryId: z.string(),
  repositoryName: z.string(),
  workspaceId: z.string().nullable(),
  branch: z.string().nullable().describe("The workspace's"),
});
export type Place = z.infer<typeof Place>;

export const ExecutionSummary = z
  .object({
    id: z.string(),
    kind: z.enum(["agent", "workflow"]),
    status: z.enum(STATUSES),
    agentName: z.string().nullable(),
    workflowId: z.string().nullable(),
    workflowName: z.string().nullable(),
    chatId: z.string().nullable(),
    parentExecutionId: z.string().nullable(),
    rootExecutionId: z.string(),
    memberId: z.string(),
    memberName: z.string(),
    isOwn: z.boolean().describe("If not, the caller is an admin, and sees no content"),
    title: z.string().nullable().describe("The start of its prompt, or of a workflow's first text input"),
    tokenUsage: z.object({ inputTokens: z.int(), outputTokens: z.int() }),
    cost: z
      .object({ estimated: z.number().nullable() })
      .describe(
        "In US dollars, or null if a price is unknown. Here and in the tokens, a root includes its descendants",
      ),
    startedAt: Timestamp,
    completedAt: Timestamp.nullable(),
    durationMs: z.int().nullable(),
  })
  .openapi("ExecutionSummary");
export type ExecutionSummary = z.infer<typeof ExecutionSummary>;

export const ParsedWorkflow = z
  .custom<Definition>()
  .openapi({ type: "object", description: "A workflow's definition" });

const NodeRun = z.object({
  node: z.string(),
  attempt: z.int(),
  status: z.enum(["running", "completed", "failed", "cancelled"]),
  executionId: z.string().optional().describe("An agent node's"),
  errorMessage: z.string().optional(),
});
export type NodeRun = z.infer<typeof NodeRun>;

const WorkflowProgress = z.object({
  workflowVersion: z.int(),
  definition: ParsedWorkflow,
  state: Values.describe("What a workflow's conditions and templates read"),
  currentNodes: z.array(z.string()),
  completedNodes: z.array(z.string()),
  failedNode: z.string().optional(),
  nodeAttempts: z.record(z.string(), z.int()),
  retryCounts: z.record(z.string(), z.int()).describe("By edge, as `from->to`"),
  nodeRuns: z.array(NodeRun).describe("In the order in which they started"),
});
export type WorkflowProgress = z.infer<typeof WorkflowProgress>;

/** What only the member who started it sees. */
export const Content = z.object({
  input: Values,
  output: z.string().optional().describe("The final text"),
  errorMessage: z.string().optional(),
  waitingFor: z.array(Wait),
  steps: z.int(),
  context: z.object({ tokens: z.int(), window: z.int() }).nullable().describe("As of the last turn"),
  artifacts: z.array(Artifact),
  limits: Budget,
  spawnDepth: z.int(),
  place: Place.nullable(),
  settings: ResolvedRuntime.optional().describe("For an agent"),
  instructions: z.string().optional(),
  previousExecutionId: z.string().optional(),
  lastSeq: z.int().describe("Of the newest event"),
  ...WorkflowProgress.partial().shape,
});
export type Content = z.infer<typeof Content>;

export const Execution = ExecutionSummary.extend(Content.partial().shape).openapi("Execution");
export type Execution = z.infer<typeof Execution>;

export const ExecutionQuery = z.object({
  agent: z.string().max(64).optional().describe("Its name"),
  workflow: z.string().max(64).optional().describe("Its name or id"),
  status: z.enum(STATUSES).optional(),
  scope: z.enum(["own", "all"]).default("all").describe("`all` has other members' too, for an admin"),
  children: z
    .enum(["true", "false"])
    .default("true")
    .describe("Whether those that another execution started are listed"),
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z.string().max(64).optional(),
});
export type ExecutionQuery = z.infer<typeof ExecutionQuery>;

export const EventQuery = z.object({
  cursor: z.coerce.number().int().min(0).default(0).describe("Only events with a higher `seq`"),
});

export const Input = z.strictObject({ node: z.string().max(200), data: Values });
export type Input = z.infer<typeof Input>;
