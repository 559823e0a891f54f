import type { LanguageModelV4StreamPart, LanguageModelV4Usage, SharedV4ProviderMetadata } from "@ai-sdk/provider";
import { inMebibytes } from "../platform/body.ts";
import { asObject } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import { quoteWithout } from "../platform/quoting.ts";
import type { ModelRequest, Part, Turn, Usage } from "./conversation.ts";
import { ModelFailure } from "./failure.ts";
import { authorOf } from "./prompt.ts";
import { failureOf, type Speaker } from "./refusals.ts";

type Finish = Extract<LanguageModelV4StreamPart, { type: "finish" }>;
type Prose = Extract<Part, { text: string }>;

/** No real count comes near, and sums of it stay exact. */
const MOST_TOKENS = 1e9;

export async function readTurn(
  speaker: Speaker,
  stream: ReadableStream<LanguageModelV4StreamPart>,
  request: ModelRequest,
): Promise<Turn> {
  const parts: Part[] = [];
  const open = new Map<string, Prose>();
  let finish: Finish | undefined;
  let length = 0;

  function keep(part: Part, options: SharedV4ProviderMetadata | undefined): void {
    if (options || !part.providerData) part.providerData = { author: authorOf(request), options };
  }
  function proseOf(type: Prose["type"], id: string, isNew: boolean): Prose {
    const known = open.get(`${type} ${id}`);
    if (known && !isNew) return known;
    const part = { type, text: "" };
    open.set(`${type} ${id}`, part);
    parts.push(part);
    return part;
  }

  for await (const event of stream) {
    if (event.type === "error") throw event.error;
    if (event.type === "finish") finish = event;
    if ("delta" in event) length += event.delta.length;
    if (length > limits.modelReplyBytes) throw tooLong(speaker.name);
    if (event.type === "tool-call") {
      const isTaken = parts.some((part) => part.type === "call" && part.id === event.toolCallId);
      const id = isTaken || !event.toolCallId ? crypto.randomUUID() : event.toolCallId;
      const part: Part = { type: "call", id, name: event.toolName, input: event.input.trim() ? event.input : "{}" };
      if (event.providerMetadata) keep(part, event.providerMetadata);
      parts.push(part);
    } else if (isProse(event)) {
      const type = event.type.startsWith("text") ? "text" : "reasoning";
      const part = proseOf(type, event.id, event.type.endsWith("start"));
      if (event.providerMetadata || type === "reasoning") keep(part, event.providerMetadata);
      if ("delta" in event && event.delta !== "") {
        part.text += event.delta;
        request.onDelta?.(type, event.delta);
      }
    }
  }

  if (Buffer.byteLength(JSON.stringify(parts)) > limits.modelReplyBytes) throw tooLong(speaker.name);
  if (finish?.finishReason.unified === "error" || finish === undefined || isCutOff(finish))
    throw brokeOff(speaker.name);
  return { parts, usage: usageOf(finish.usage), stopReason: stopReasonOf(finish) };
}

/** What the SDK threw, or found in the stream. Its errors hold the whole request, so none is passed on. */
export function sdkFailure(speaker: Speaker, error: unknown): ModelFailure {
  if (error instanceof ModelFailure) return error;
  const { name, message, cause, statusCode, code, type, responseBody } = asObject(error);
  if (cause instanceof ModelFailure) return cause;
  if (name === "AI_UnsupportedFunctionalityError" || name === "AI_InvalidArgumentError") {
    const why = quoteWithout(speaker.secrets, String(message));
    return new ModelFailure("lasting", `The provider "${speaker.name}" cannot take this request: ${why}`);
  }
  const status = [statusCode, code].find(
    (each): each is number => typeof each === "number" && each >= 400 && each < 600,
  );
  if (error instanceof Error && status === undefined && type === undefined) return brokeOff(speaker.name);
  const said = { message: typeof error === "string" ? error : message, type, code, responseBody };
  return failureOf(speaker, { status, body: JSON.stringify(said) });
}

function tooLong(name: string): ModelFailure {
  const limit = inMebibytes(limits.modelReplyBytes);
  return new ModelFailure(
    "lasting",
    `The provider "${name}" sent an answer that is longer than the limit of ${limit}.`,
  );
}

function brokeOff(name: string): ModelFailure {
  return new ModelFailure("passing", `The answer of the provider "${name}" broke off, or could not be read.`);
}

function isProse(
  event: LanguageModelV4StreamPart,
): event is Extract<LanguageModelV4StreamPart, { type: `${Prose["type"]}-${"start" | "delta" | "end"}` }> {
  return /^(?:text|reasoning)-(?:start|delta|end)$/.test(event.type);
}

function isCutOff({ finishReason: { unified, raw } }: Finish): boolean {
  return unified === "interrupted" || (unified === "other" && raw === undefined);
}

function stopReasonOf({ finishReason: { unified } }: Finish): Turn["stopReason"] {
  if (unified === "length") return "length";
  return unified === "content-filter" ? "refused" : "done";
}

function usageOf({ inputTokens, outputTokens }: LanguageModelV4Usage): Usage {
  const whole = (count = 0): number => Math.min(Math.max(Math.round(count) || 0, 0), MOST_TOKENS);
  const [cacheReadTokens, cacheWriteTokens] = [whole(inputTokens.cacheRead), whole(inputTokens.cacheWrite)];
  return {
    inputTokens: Math.max(whole(inputTokens.total), cacheReadTokens + cacheWriteTokens),
    outputTokens: whole(outputTokens.total),
    cacheReadTokens,
    cacheWriteTokens,
  };
}
