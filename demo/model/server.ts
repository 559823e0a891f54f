import { setTimeout as sleep } from "node:timers/promises";
import { chatCompletions } from "../../tests/fixtures/models/chat-completions.ts";
import { type ModelServer, startModelServer } from "../../tests/fixtures/models/server.ts";
import { nextTurn } from "./turns.ts";

export const MODEL = "scripted-not-a-model";

/** Long enough to watch an execution take its steps. */
const TURN_MS = 500;

/** Speaks Chat Completions on loopback, and answers from the script. */
export async function startScriptedModel(): Promise<ModelServer> {
  const server = await startModelServer(chatCompletions);
  server.models = [MODEL];
  server.reply = (request) => sleep(TURN_MS, nextTurn(request));
  return server;
}
