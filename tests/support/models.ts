import { anthropicMessages } from "../fixtures/models/anthropic.ts";
import { chatCompletions } from "../fixtures/models/chat-completions.ts";
import { openAiResponses } from "../fixtures/models/responses.ts";
import { type ModelServer, startModelServer } from "../fixtures/models/server.ts";
import type { Patchbay } from "./patchbay.ts";

export type { ModelReply } from "../fixtures/models/script.ts";
export type ScriptedModel = ModelServer;

export type ModelOptions = {
  name?: string;
  kind?: "anthropic" | "openai" | "openai-compatible";
  /** For the kind `openai`: it speaks Responses, in place of Chat Completions. */
  responses?: boolean;
  defaultModel?: string;
};

/** A scripted model on loopback, set up as a provider. Patchbay must run with `ALLOW_PRIVATE_URLS`. */
export async function scriptedModel(
  { api }: Pick<Patchbay, "api">,
  { name = "claude", kind = "anthropic", responses = false, defaultModel }: ModelOptions = {},
): Promise<ScriptedModel> {
  const openAi = responses ? openAiResponses : chatCompletions;
  const server = await startModelServer(kind === "anthropic" ? anthropicMessages : openAi);
  const settings = { kind, baseUrl: server.url, apiKey: server.apiKey, defaultModel };
  const reply = await api("PUT", `/api/providers/${name}`, settings);
  if (reply.status === 200) return server;
  await server.close();
  throw new Error(`The provider was refused: ${reply.text}`);
}
