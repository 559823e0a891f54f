import type { JsonObject } from "../platform/json.ts";

// Journals store these shapes, so they are Patchbay's own and not an SDK's, and change only by addition.

/** `providerData` is what the provider wants back with a part, such as the signature of its reasoning. */
export type Part = { providerData?: JsonObject } & (
  | { type: "text" | "reasoning"; text: string }
  /** `input` is the JSON as the model wrote it, which keeps its numbers exact and may not be valid. */
  | { type: "call"; id: string; name: string; input: string }
);

export type CallResult = { id: string; name: string; text: string; isError: boolean };

export type Message =
  { role: "user"; text: string } | { role: "assistant"; parts: Part[] } | { role: "tool"; results: CallResult[] };

export type ToolDefinition = { name: string; description: string; inputSchema: JsonObject };

/** `inputTokens` includes those that were read from or written to the provider's cache. */
export type Usage = { inputTokens: number; outputTokens: number; cacheReadTokens: number; cacheWriteTokens: number };

export type Turn = { parts: Part[]; usage: Usage; stopReason: "done" | "length" | "refused" };

export type ModelRequest = {
  provider: string;
  model: string;
  /** Null leaves it to the provider. */
  reasoningEffort: "off" | "low" | "medium" | "high" | "max" | null;
  system: string;
  messages: Message[];
  tools: ToolDefinition[];
  signal: AbortSignal;
  onDelta?(kind: "text" | "reasoning", text: string): void;
};
