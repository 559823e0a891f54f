import { and, desc, eq, isNull, lt, ne, sql } from "drizzle-orm";
import type { Access } from "../../access/index.ts";
import type { Boundary } from "../../agents/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { cutPage, type Page } from "../../platform/paging.ts";
import type { ExecutionSummary } from "../schemas.ts";
import { executions } from "../tables.ts";
import { summarize } from "../views.ts";
import { ownChat } from "./chats.ts";
import { agentsById, reachOf } from "./reach.ts";
import type { Chat, ChatQuery, ChatSummary, TurnQuery } from "./schemas.ts";
import { type ChatRow, chats } from "./tables.ts";
import { stateOfTurn } from "./turns.ts";

export async function listChats(env: Env, access: Access, { limit, cursor }: ChatQuery): Promise<Page<ChatSummary>> {
  const { id, title, agentId, createdAt, activeAt } = chats;
  const [time, lastId] = cursor?.split(".") ?? [];
  const isOlder = cursor === undefined ? undefined : sql`(${activeAt}, ${id}) < (${Number(time)}, ${lastId})`;
  const rows = await database(env)
    .select({ id, title, agentId, createdAt, activeAt })
    .from(chats)
    .where(and(eq(chats.memberId, access.member.id), isOlder))
    .orderBy(desc(activeAt), desc(id))
    .limit(limit + 1);
  const agents = agentsById(access);
  const { page, nextCursor } = cutPage(rows, limit, (last) => `${last.activeAt.getTime()}.${last.id}`);
  return { page: page.map((row) => summaryOf(agents, row)), nextCursor };
}

export async function viewChat(env: Env, access: Access, id: string): Promise<Chat> {
  const chat = await ownChat(env, access.member, id);
  const { disabledServerIds, networkTools, overrides, place, turnId, isTurnSecure } = chat;
  const state = await stateOfTurn(env, chat);
  const isRunning = turnId !== null && (state === "starting" || state === "running");
  const agents = agentsById(access);
  return {
    ...summaryOf(agents, chat),
    ...reachOf(access, chat),
    // Switching a server off does not take it from the turn that has it.
    ...(isRunning && !isTurnSecure && { protection: "external" }),
    ...{ disabledServerIds, networkTools, overrides, place },
    mentionedAgentNames: chat.mentionedAgentIds.flatMap((agentId) => agents.get(agentId)?.name ?? []),
    runningTurn: isRunning ? { executionId: turnId, protection: isTurnSecure ? "secure" : "external" } : null,
  };
}

export async function listTurns(
  env: Env,
  access: Access,
  id: string,
  { limit, cursor }: TurnQuery,
): Promise<Page<ExecutionSummary>> {
  const chat = await ownChat(env, access.member, id);
  const state = await stateOfTurn(env, chat);
  const isOlder = cursor === undefined ? undefined : lt(executions.id, cursor);
  // Until it has an object, a turn has nothing to show.
  const hasStarted = state === "starting" || state === "lost" ? ne(executions.id, chat.turnId ?? "") : undefined;
  const rows = await database(env)
    .select()
    .from(executions)
    .where(and(eq(executions.chatId, id), isNull(executions.expiresAt), isOlder, hasStarted))
    .orderBy(desc(executions.id))
    .limit(limit + 1);
  const { page, nextCursor } = cutPage(rows, limit, ({ id }) => id);
  return { page: await summarize(env, access, page), nextCursor };
}

function summaryOf(
  agents: Map<string, Boundary>,
  { id, title, agentId, createdAt, activeAt }: Pick<ChatRow, "id" | "title" | "agentId" | "createdAt" | "activeAt">,
): ChatSummary {
  return {
    id,
    title,
    agentName: agents.get(agentId ?? "")?.name ?? null,
    isAgentDeleted: agentId !== null && !agents.has(agentId),
    createdAt: createdAt.toISOString(),
    activeAt: activeAt.toISOString(),
  };
}
