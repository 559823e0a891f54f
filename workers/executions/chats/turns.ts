import { and, eq, isNull, sql } from "drizzle-orm";
import type { SQLiteUpdateSetSource } from "drizzle-orm/sqlite-core";
import type { Access } from "../../access/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, limitReached } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { resolvePlace } from "../place.ts";
import { newExecutionId, startRoot } from "../start.ts";
import { executionOf } from "../stub.ts";
import { executions, hasEnded } from "../tables.ts";
import { expireExecutions } from "../upkeep.ts";
import { turnTask } from "./assistant.ts";
import { mentionIn } from "./mentions.ts";
import { reachOf } from "./reach.ts";
import type { ChatMessage, StartedTurn } from "./schemas.ts";
import { type ChatRow, chats } from "./tables.ts";

type TurnState = "none" | "starting" | "lost" | "running" | "ended";

const TITLE_LENGTH = 80;

/** The execution is asked, since its row lags behind. */
export async function stateOfTurn(env: Env, { turnId, activeAt }: ChatRow): Promise<TurnState> {
  if (turnId === null) return "none";
  const report = await executionOf(env, turnId).report();
  if (report !== undefined) return hasEnded(report.status) ? "ended" : "running";
  return activeAt.getTime() > Date.now() - limits.turnStartSeconds * 1000 ? "starting" : "lost";
}

export async function sendMessage(env: Env, access: Access, chat: ChatRow, message: ChatMessage): Promise<StartedTurn> {
  const state = await stateOfTurn(env, chat);
  if (state === "starting" || state === "running") throw stillRunning();
  await requireRoom(env, chat);

  const { agents } = access.snapshot;
  const mentioned = agents.get(mentionIn(message.text, (name) => agents.has(name)) ?? "");
  const mentionedAgentIds = [...new Set([...chat.mentionedAgentIds, ...(mentioned ? [mentioned.id] : [])])];
  const reach = reachOf(access, { ...chat, mentionedAgentIds });
  const isSecure = reach.protection === "secure";
  if (!isSecure && (message.protection ?? reachOf(access, chat).protection) === "secure") {
    const problem = "This message was not sent, since its answer could use external services.";
    throw new ApiError(409, "external_services", problem, "protection");
  }

  const { overrides, networkTools } = chat;
  const [task, place, previousId] = await Promise.all([
    turnTask(env, access, { agentId: mentioned?.id ?? chat.agentId, overrides }, message.text),
    resolvePlace(env, access.member, { repo_path: chat.place?.repositoryId, workspace_id: chat.place?.workspaceId }),
    lastWithHistory(env, chat),
  ]);
  // The turn is held to what was counted, whatever an agent is given while it runs.
  const selection = { serverIds: reach.servers.flatMap(({ id, isOn }) => (isOn ? id : [])) };
  const withoutNetwork = !networkTools || reach.networkAgents.length === 0;

  const id = newExecutionId();
  const claim = { turnId: id, previousId, isTurnSecure: isSecure, mentionedAgentIds, activeAt: new Date() };
  if (!(await replaceTurn(env, chat, claim))) throw stillRunning();
  const claimed = { ...chat, ...claim };
  try {
    if (state === "lost") await discard(env, chat);
    const options = { id, chatId: chat.id, place, chat: { overrides, selection, withoutNetwork } };
    await startRoot(env, access, { ...task, previousId: previousId ?? undefined }, options);
  } catch (error) {
    await giveUp(env, claimed);
    throw error;
  }
  const title = sql`coalesce(${chats.title}, ${titleOf(message.text)})`;
  if (await replaceTurn(env, claimed, { title }))
    return { executionId: id, agentName: task.profile.agent?.name ?? null };
  await discard(env, claimed);
  throw new ApiError(409, "turn_stopped", "The turn was stopped as it started.");
}

export async function stopTurn(env: Env, chat: ChatRow): Promise<void> {
  const state = await stateOfTurn(env, chat);
  if (chat.turnId === null || state === "ended") throw new ApiError(409, "ended", "No turn of this chat is running.");
  if (state === "running") await executionOf(env, chat.turnId).cancel();
  else await giveUp(env, chat);
}

/** Only if its latest turn is still the one that was read. */
async function replaceTurn(
  env: Env,
  { id, turnId }: ChatRow,
  changes: SQLiteUpdateSetSource<typeof chats>,
): Promise<boolean> {
  const isUnchanged = and(eq(chats.id, id), turnId === null ? isNull(chats.turnId) : eq(chats.turnId, turnId));
  const changed = await database(env).update(chats).set(changes).where(isUnchanged).returning({ id: chats.id });
  return changed.length > 0;
}

async function giveUp(env: Env, chat: ChatRow): Promise<void> {
  // In this order, a start that is still under way either is discarded here or finds its claim gone.
  await replaceTurn(env, chat, { turnId: chat.previousId });
  await discard(env, chat);
}

async function discard(env: Env, { turnId }: ChatRow): Promise<void> {
  if (turnId === null) return;
  await executionOf(env, turnId).cancel();
  await database(env).batch([expireExecutions(env, eq(executions.id, turnId))]);
}

/** A turn that was stopped before its first step has not taken the conversation over. */
async function lastWithHistory(env: Env, { turnId, previousId }: ChatRow): Promise<string | null> {
  const history = turnId === null ? undefined : await executionOf(env, turnId).history();
  return history?.messages.length ? turnId : previousId;
}

async function requireRoom(env: Env, { id }: ChatRow): Promise<void> {
  if ((await database(env).$count(executions, eq(executions.chatId, id))) < limits.turnsPerChat) return;
  throw limitReached(`A chat can have ${limits.turnsPerChat} turns. Start a new one.`);
}

function titleOf(text: string): string {
  const line = text.trim().replace(/\s+/g, " ");
  return line.length <= TITLE_LENGTH ? line : `${line.slice(0, TITLE_LENGTH).toWellFormed().trimEnd()}…`;
}

function stillRunning(): ApiError {
  return new ApiError(409, "still_running", "The last message is still being answered. Wait for it, or stop it.");
}
