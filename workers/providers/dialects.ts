import type { LanguageModelV4, LanguageModelV4CallOptions } from "@ai-sdk/provider";
import type { Connection } from "./connection.ts";
import type { ModelRequest } from "./conversation.ts";
import type { ModelFailure } from "./failure.ts";
import { KIND_DEFAULTS } from "./known.ts";

/** One wire format: the SDK's model that speaks it, and what to ask of it besides the conversation. */
export type Dialect = (
  baseURL: string,
  send: typeof fetch,
  request: ModelRequest,
) => Promise<{ model: LanguageModelV4; options: Partial<LanguageModelV4CallOptions> }>;

/** The connection puts the real key in. Without any, the SDKs would look for one in the environment. */
const apiKey = "unused";

const messages: Dialect = async (baseURL, fetch, { model, reasoningEffort }) => {
  const { createAnthropic } = await import("@ai-sdk/anthropic");
  // Thinking counts as output. The SDK lowers this to what a model allows, and has a modest figure for other vendors'.
  const thinksLong = reasoningEffort === "high" || reasoningEffort === "max";
  const maxOutputTokens = model.includes("claude") ? (thinksLong ? 64_000 : 32_000) : undefined;
  return { model: createAnthropic({ baseURL, apiKey, fetch }).messages(model), options: { maxOutputTokens } };
};

const responses: Dialect = async (baseURL, fetch, { model }) => {
  const { createOpenAI } = await import("@ai-sdk/openai");
  const options = { providerOptions: { openai: { store: false } } };
  return { model: createOpenAI({ baseURL, apiKey, fetch }).responses(model), options };
};

const chatCompletions: Dialect = async (baseURL, fetch, { model }) => {
  const { createOpenAI } = await import("@ai-sdk/openai");
  const options = { providerOptions: { openai: { store: false } } };
  return { model: createOpenAI({ baseURL, apiKey, fetch }).chat(model), options };
};

const compatible: Dialect = async (baseURL, fetch, { model }) => {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const provider = createOpenAICompatible({ name: "compatible", baseURL, fetch, includeUsage: true });
  return { model: provider.chatModel(model), options: {} };
};

/** OpenAI itself serves every model through Responses. Whatever stands in for it is surer to speak Chat Completions. */
export function dialectFor({ kind, baseUrl }: Connection): Dialect {
  if (kind === "anthropic") return messages;
  if (kind === "openai-compatible") return compatible;
  return baseUrl === KIND_DEFAULTS.openai.baseUrl ? responses : chatCompletions;
}

/** Another way to put a request that was refused for its form, before anything was generated. */
export function fallbackFor(connection: Connection, { kind, status, message }: ModelFailure): Dialect | undefined {
  if (kind !== "lasting") return undefined;
  const wantsResponses = status === 404 || status === 405 || /v1\/responses|Responses API/i.test(message);
  return dialectFor(connection) === chatCompletions && wantsResponses ? responses : undefined;
}
