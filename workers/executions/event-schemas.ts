import { z } from "@hono/zod-openapi";
import { Timestamp } from "../platform/routing.ts";
import { STATUSES } from "./tables.ts";

// Journals store these, so they change only by addition.

export const Values = z.record(z.string(), z.unknown());

export const Field = z.strictObject({
  name: z.string().min(1).max(64),
  type: z.enum(["string", "text", "number", "boolean", "select"]),
  label: z.string().max(200).optional(),
  required: z.boolean().optional(),
  options: z.array(z.string().max(200)).max(100).optional(),
  default: z.union([z.string().max(10_000), z.number(), z.boolean()]).optional(),
});
export type Field = z.infer<typeof Field>;

const whose = { executionId: z.string().describe("The one that waits, which may be a descendant") };

export const Wait = z
  .discriminatedUnion("kind", [
    z.object({
      kind: z.literal("approval"),
      ...whose,
      approvalId: z.string(),
      serverName: z.string(),
      toolName: z.string(),
    }),
    z.object({ kind: z.literal("login"), ...whose, serverId: z.string(), serverName: z.string(), url: z.string() }),
    z.object({
      kind: z.enum(["question", "plan"]),
      ...whose,
      node: z.string().describe("Names it in an answer"),
      title: z.string().optional(),
      text: z.string().describe("The question or the plan, as Markdown"),
      fields: z.array(Field).describe("What an answer consists of"),
    }),
  ])
  .openapi("Wait");
export type Wait = z.infer<typeof Wait>;
export type Question = Extract<Wait, { node: string }>;

export const Artifact = z
  .object({ id: z.string(), name: z.string(), mediaType: z.string(), bytes: z.int(), description: z.string() })
  .openapi("Artifact");
export type Artifact = z.infer<typeof Artifact>;

const Part = z.union([
  z.object({ type: z.enum(["text", "reasoning"]), text: z.string() }),
  z.object({ type: z.literal("call"), id: z.string(), name: z.string(), input: z.string().describe("JSON text") }),
]);

const spent = {
  usage: z.object({ inputTokens: z.int(), outputTokens: z.int(), cacheReadTokens: z.int(), cacheWriteTokens: z.int() }),
  cost: z.number().nullable().describe("In US dollars. Null if the price is unknown"),
  durationMs: z.int(),
};
const ofCall = { callId: z.string().describe("The turn, a dot, and the call's place among that turn's calls, from 0") };

function event<const Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

const Event = z.discriminatedUnion("type", [
  event("status", { status: z.enum(STATUSES), waitingFor: z.array(Wait) }),
  event("message", { from: z.enum(["user", "patchbay"]), text: z.string() }),
  event("turn.started", { turn: z.int() }).describe("Again for each attempt, which drops the deltas of the last"),
  event("delta", { kind: z.enum(["text", "reasoning"]), text: z.string() }).describe(
    "Kept until its turn ends, or for good if that is cancelled",
  ),
  event("turn.finished", { turn: z.int(), parts: z.array(Part), contextWindow: z.int(), ...spent }),
  event("turn.failed", { turn: z.int(), message: z.string(), retryAt: Timestamp, overflowed: z.boolean() }),
  event("compacted", { summary: z.string(), keptMessages: z.int(), ...spent }),
  event("call.paused", { ...ofCall, approvalId: z.string().optional(), refusedLoginId: z.string().optional() }),
  event("call.sent", ofCall),
  event("call.finished", {
    ...ofCall,
    outcome: z.enum(["ok", "error", "denied", "unknown"]),
    text: z.string().describe("What the model is told"),
    durationMs: z.int(),
  }),
  event("tools.loaded", { names: z.array(z.string()) }),
  event("plan.accepted", {}),
  event("input", { node: z.string(), data: Values }),
  event("child.started", {
    executionId: z.string(),
    name: z.string(),
    key: z.string().describe("A callId, or a node's"),
  }),
  event("child.reported", { executionId: z.string() }),
  event("artifact", { artifact: Artifact }),
  event("node.started", {
    node: z.string(),
    attempt: z.int(),
    executionId: z.string().optional().describe("An agent node's"),
    title: z.string().optional(),
    question: z.string().optional().describe("A human node's"),
  }),
  event("node.finished", {
    node: z.string(),
    attempt: z.int(),
    status: z.enum(["completed", "failed", "cancelled"]),
    outputs: Values,
    errorMessage: z.string().optional(),
  }),
  event("log", { level: z.enum(["info", "warn", "error"]), message: z.string() }),
  event("ended", {
    status: z.enum(["completed", "failed", "cancelled"]),
    output: z.string().optional(),
    errorMessage: z.string().optional(),
  }),
]);
export type Event = z.infer<typeof Event>;
export type Ending = Omit<Extract<Event, { type: "ended" }>, "type">;

export const ExecutionEvent = z
  .intersection(z.object({ seq: z.int(), at: Timestamp }), Event)
  .openapi("ExecutionEvent");
export type ExecutionEvent = z.infer<typeof ExecutionEvent>;
