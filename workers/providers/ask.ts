import type { Member } from "../accounts/index.ts";
import type { Env } from "../platform/env.ts";
import type { Message, ToolDefinition, Turn } from "./conversation.ts";
import { ModelFailure } from "./failure.ts";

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

/** One streamed request, with no retry. Throws a `ModelFailure`, or the signal's reason. */
export async function askModel(_env: Env, _member: Member, _request: ModelRequest): Promise<Turn> {
  throw new ModelFailure("lasting", "No model provider is set up.");
}
