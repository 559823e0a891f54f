import type { LanguageModelV4FunctionTool, LanguageModelV4Message, SharedV4ProviderOptions } from "@ai-sdk/provider";
import { asObject, type JsonObject, tryParseJson } from "../platform/json.ts";
import type { CallResult, Message, ModelRequest, Part, ToolDefinition } from "./conversation.ts";
import { objectSchema } from "./tool-schema.ts";

type Content<Role> = Extract<LanguageModelV4Message, { role: Role }>["content"];
type Call = Extract<Part, { type: "call" }>;

/** Other kinds ignore it, and cache by themselves. */
const CACHED = { anthropic: { cacheControl: { type: "ephemeral" } } };
const NO_RESULT = { text: "The call was not made.", isError: true };

/** Marks whose `providerData` a part holds: a signature means nothing to another provider or model. */
export function authorOf({ provider, model }: Pick<ModelRequest, "provider" | "model">): string {
  return `${provider}/${model}`;
}

/** The conversation in a form that every provider takes, whichever models wrote it and whatever they wrote. */
export function promptOf(
  request: Pick<ModelRequest, "provider" | "model" | "system" | "messages">,
): LanguageModelV4Message[] {
  const prompt: LanguageModelV4Message[] = [];
  const ids = new Set<string>();
  if (request.system.trim()) prompt.push({ role: "system", content: request.system, providerOptions: CACHED });
  for (const [index, message] of request.messages.entries()) {
    if (message.role === "user") addUserText(prompt, message.text);
    if (message.role === "assistant") {
      prompt.push(...exchangeOf(message.parts, resultsAfter(request.messages, index), authorOf(request), ids));
    }
  }
  // To Anthropic, a last word of the model's is an answer to be continued, which newer models refuse.
  if (!["user", "tool"].includes(prompt.at(-1)?.role ?? "")) addUserText(prompt, "Go on.");
  return prompt.map((message, index) =>
    index === prompt.length - 1 ? { ...message, providerOptions: CACHED } : message,
  );
}

export function toolsOf(tools: ToolDefinition[]): LanguageModelV4FunctionTool[] {
  return tools.map(({ name, description, inputSchema }) => ({
    type: "function",
    name,
    description,
    inputSchema: objectSchema(inputSchema),
  }));
}

/** Many chat templates insist that roles alternate. */
function addUserText(prompt: LanguageModelV4Message[], text: string): void {
  if (!text.trim()) return;
  const last = prompt.at(-1);
  const [earlier] = last?.role === "user" ? last.content : [];
  if (earlier?.type === "text") earlier.text += `\n\n${text.toWellFormed()}`;
  else prompt.push({ role: "user", content: [{ type: "text", text: text.toWellFormed() }] });
}

function resultsAfter(messages: Message[], index: number): CallResult[] {
  const end = messages.findIndex(({ role }, at) => at > index && role === "assistant");
  const between = messages.slice(index + 1, end < 0 ? undefined : end);
  return between.flatMap((message) => (message.role === "tool" ? message.results : []));
}

/** A turn, and straight after it one result for each of its calls. Nothing, if it neither said nor called anything. */
function exchangeOf(parts: Part[], results: CallResult[], author: string, ids: Set<string>): LanguageModelV4Message[] {
  const content: Content<"assistant"> = [];
  const answers: Content<"tool"> = [];
  for (const part of parts) {
    const isOwn = part.providerData?.author === author;
    const providerOptions = isOwn ? (part.providerData?.options as SharedV4ProviderOptions) : undefined;
    if (part.type === "call") {
      const call = {
        toolCallId: freshId(part.id, ids),
        toolName: part.name.replace(/[^\w-]/g, "_").slice(0, 64) || "_",
      };
      const { text, isError } = results.find(({ id }) => id === part.id) ?? NO_RESULT;
      const value = text.trim() ? text.toWellFormed() : "(empty)";
      content.push({ type: "tool-call", ...call, input: inputOf(part), providerOptions });
      answers.push({ type: "tool-result", ...call, output: { type: isError ? "error-text" : "text", value } });
    } else if (part.type === "reasoning" ? isOwn : part.text.trim()) {
      content.push({ type: part.type, text: part.text.toWellFormed(), providerOptions });
    }
  }
  if (content.every(({ type }) => type === "reasoning")) return [];
  const turn: LanguageModelV4Message = { role: "assistant", content };
  return answers.length === 0 ? [turn] : [turn, { role: "tool", content: answers }];
}

/** Anthropic wants ids of these characters, each once, and OpenAI at most 40. Small servers start at 0 in each turn. */
function freshId(id: string, used: Set<string>): string {
  const fresh = /^[\w-]{1,40}$/.test(id) && !used.has(id) ? id : `call_renamed_${used.size}`;
  used.add(fresh);
  return fresh;
}

/** Providers refuse a history whose arguments are not an object. The call's result says what was wrong with them. */
function inputOf({ input }: Call): JsonObject {
  return asObject(tryParseJson(input));
}
