import { z } from "@hono/zod-openapi";
import { AgentSettings, Description, Slug } from "../../agents/schemas.ts";
import { limits } from "../../platform/limits.ts";
import { Field } from "../event-schemas.ts";
import { RuntimeOverrides } from "../schemas.ts";

// Workflows and executions store these, so they change only by addition.

const Name = z
  .string()
  .max(64, "must have at most 64 characters.")
  .regex(/^[A-Za-z][\w-]*$/, "must start with a letter, and go on with letters, digits, - or _.");
const Names = z.union(
  [Name, z.array(Name).min(1, "must name a node.").max(limits.workflowNodes)],
  "must be a node's name, or a list of them.",
);
const Template = z.string("must be a text. Put one that starts with {{ in quotes.");
const Expression = z.string("must be a text. Put it in quotes.");

const InputField = z.strictObject({
  type: z.enum(["string", "text", "number", "boolean", "object", "array"]).optional(),
  required: z.boolean().optional(),
  default: z.unknown().optional(),
  enum: z
    .array(z.union([z.string(), z.number()]))
    .min(1)
    .max(100)
    .optional(),
  label: Field.shape.label,
  description: Description.nullish(),
});
export type InputField = z.infer<typeof InputField>;

const AgentNode = z.strictObject({
  type: z.literal("agent").optional(),
  description: Description.nullish(),
  agent: z.string("must be an agent's name.").max(64),
  prompt: Template.refine((text) => text.trim() !== "", "must not be empty."),
  outputs: z
    .union([z.record(Name, z.string().nullable()), z.array(Name)], "must map each output's name to a description.")
    .nullish(),
  output_format: z.enum(["json", "freeform"]).optional(),
  resume_on_retry: z.boolean().optional(),
  session_key: z.string().optional(),
  agentOverrides: RuntimeOverrides.extend(
    AgentSettings.pick({ externalMcpServers: true, disabledMcpTools: true }).shape,
  ).nullish(),
});
export type AgentNode = z.infer<typeof AgentNode>;

const Fields = z
  .array(Field.extend({ name: Name, type: z.enum([...Field.shape.type.options, "textarea"]).optional() }))
  .max(50);

const HumanNode = z.strictObject({
  type: z.literal("human"),
  description: Description.nullish(),
  prompt: Template.optional(),
  fields: Fields.optional(),
  human: z
    .strictObject({
      kind: z.enum(["clarify", "review", "recover"]).optional(),
      widget: z.string().optional(),
      title: Template.optional(),
      question: Template.optional(),
      fields: Fields.optional(),
      actions: z
        .array(z.union([Name, z.looseObject({ id: Name })], "must be a name, or have an id."))
        .min(1)
        .max(20)
        .optional(),
    })
    .optional(),
});
export type HumanNode = z.infer<typeof HumanNode>;

const ConditionNode = z.strictObject({
  type: z.literal("condition"),
  description: Description.nullish(),
  conditions: z
    .array(z.strictObject({ name: Name, expression: Expression }))
    .min(1)
    .max(50),
});

const UNSUPPORTED = new Map<unknown, string>([
  ["code", "code nodes are not supported. Use an agent that has System Tools."],
  ["workflow", "workflow nodes are not supported. Copy the other workflow's nodes into this one."],
]);

const Node = z.discriminatedUnion("type", [AgentNode, HumanNode, ConditionNode], {
  error({ code, input }) {
    if (code !== "invalid_union") return undefined;
    return UNSUPPORTED.get((input as { type?: unknown }).type) ?? "must be agent, human or condition.";
  },
});
export type Node = z.infer<typeof Node>;

const MergeRule = z.enum(["last", "concat", "min", "max", "all", "any"]);
export type MergeRule = z.infer<typeof MergeRule>;

const Edge = z.strictObject({
  from: Names,
  to: Names,
  condition: Expression.optional(),
  parallel: z.boolean().optional(),
  join: z.enum(["wait-all", "wait-any", "fail-fast"]).optional(),
  merge: z.record(Name, MergeRule).optional(),
  max_retries: z.int().min(0).max(limits.workflowNodeRuns).optional(),
  retry_context: Template.optional(),
  allow_revisit: z.boolean().optional(),
});
export type Edge = z.infer<typeof Edge>;

export const Definition = z.strictObject({
  name: Slug,
  description: Description.nullish(),
  version: z.union([z.number(), z.string()]).optional(),
  context: z.unknown().optional(),
  input: z.record(Name, InputField).nullish(),
  nodes: z
    .record(Name, Node)
    .refine((nodes) => Object.keys(nodes).length <= limits.workflowNodes, `can be ${limits.workflowNodes} at most.`),
  edges: z.array(Edge).max(limits.workflowEdges, `can be ${limits.workflowEdges} at most.`),
});
export type Definition = z.infer<typeof Definition>;
