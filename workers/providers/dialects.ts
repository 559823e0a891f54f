import type { LanguageModelV4, LanguageModelV4CallOptions } from "@ai-sdk/provider";
import type { Connection } from "./connection.ts";
import type { ModelRequest } from "./conversation.ts";
import type { ModelFailure } from "./failure.ts";
import { KIND_DEFAULTS } from "./known.ts";

/** One wire format: the SDK's model that speaks it, and what to ask of it besides the conversation. */
type Dialect = (
  baseURL: string,
  send: typeof fetch,
  request: ModelRequest,
) => Promise<{ model: LanguageModelV4; options: Partial<LanguageModelV4CallOptions> }>;

export type Wording = { dialect: Dialect; request: ModelRequest };

/** The connection puts the real key in. Without any, the SDKs would look for one in the environment. */
const apiKey = "unused";

/**
 * From 5.1 on, a signature holds only for the instructions and tools that it was made with, and a search changes those.
 * https://platform.claude.com/docs/en/build-with-claude/preserved-thinking
 */
const BINDS_THINKING = /claude-(?:fable|mythos|opus|sonnet)-(?:5-[1-9](?!\d)|[6-9])/;

const messages: Dialect = async (baseURL, fetch, { model, reasoningEffort }) => {
  const { createAnthropic } = await import("@ai-sdk/anthropic");
  // Thinking counts as output. The SDK lowers this to what a model allows, and has a modest figure for other vendors'.
  const thinksLong = reasoningEffort === "high" || reasoningEffort === "max";
  const maxOutputTokens = model.includes("claude") ? (thinksLong ? 64_000 : 32_000) : undefined;
  const thinking = {
    ...(reasoningEffort && { type: "adaptive", display: "summarized" }),
    blockBinding: { prefixMismatchBehavior: "drop_block" },
  };
  const anthropic = BINDS_THINKING.test(model) && reasoningEffort !== "off" ? { thinking } : {};
  const options = { maxOutputTokens, providerOptions: { anthropic } };
  return { model: createAnthropic({ baseURL, apiKey, fetch }).messages(model), options };
};

const responses: Dialect = async (baseURL, fetch, { model }) => {
  const { createOpenAI } = await import("@ai-sdk/openai");
  const options = { providerOptions: { openai: { store: false } } };
  return { model: createOpenAI({ baseURL, apiKey, fetch }).responses(model), options };
};

const chatCompletions: Dialect = async (baseURL, fetch, { model }) => {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const provider = createOpenAICompatible({ name: "compatible", baseURL, fetch, includeUsage: true });
  return { model: provider.chatModel(model), options: {} };
};

/** Not through OpenAI's own package, which refuses some models by their names before it has asked the server. */
const unstoredChatCompletions: Dialect = async (...given) => ({
  ...(await chatCompletions(...given)),
  options: { providerOptions: { compatible: { store: false } } },
});

/** OpenAI itself serves every model through Responses. Whatever stands in for it is surer to speak Chat Completions. */
export function dialectFor({ kind, baseUrl }: Pick<Connection, "kind" | "baseUrl">): Dialect {
  if (kind === "anthropic") return messages;
  if (kind === "openai-compatible") return chatCompletions;
  return baseUrl === KIND_DEFAULTS.openai.baseUrl ? responses : unstoredChatCompletions;
}

/** Another way to put a request that was refused for its form. Each is open once, and nothing has been generated yet. */
export function reworded({ dialect, request }: Wording, { kind, status, message }: ModelFailure): Wording | undefined {
  if (kind !== "lasting" || status === undefined) return undefined;
  if (dialect === unstoredChatCompletions && (isNotThere(status) || /v1\/responses|Responses API/i.test(message))) {
    return { dialect: responses, request };
  }
  const hasReasoned = request.messages.some(
    (each) => each.role === "assistant" && each.parts.some(({ type }) => type === "reasoning"),
  );
  if (hasReasoned && /signature|encrypted.content|reasoning_content/i.test(message)) {
    const plain = request.messages.map((each) =>
      each.role === "assistant" ? { ...each, parts: each.parts.filter(({ type }) => type !== "reasoning") } : each,
    );
    return { dialect, request: { ...request, messages: plain } };
  }
  if (request.reasoningEffort !== null && /not support (?:thinking|reasoning)|reasoning.?effort/i.test(message)) {
    return { dialect, request: { ...request, reasoningEffort: null } };
  }
  return undefined;
}

export function isNotThere(status: number | undefined): boolean {
  return status === 404 || status === 405;
}
