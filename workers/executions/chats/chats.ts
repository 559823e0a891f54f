import { and, eq } from "drizzle-orm";
import type { Access } from "../../access/index.ts";
import type { Member } from "../../accounts/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { invalidField, limitReached, notFound } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { resolvePlace } from "../place.ts";
import { executions } from "../tables.ts";
import { expireExecutions } from "../upkeep.ts";
import { turnTask } from "./assistant.ts";
import { reachOf, type Scope } from "./reach.ts";
import type { ChatPatch, ChatSettings, NewChat, Reach, ReachQuery } from "./schemas.ts";
import { type ChatRow, chats } from "./tables.ts";
import { sendMessage } from "./turns.ts";

const OPEN_SCOPE: Scope = {
  agentId: null,
  mentionedAgentIds: [],
  disabledServerIds: [],
  networkTools: true,
  place: null,
};

/** Nobody else finds it, whatever their role. */
export async function ownChat(env: Env, member: Member, id: string): Promise<ChatRow> {
  const isMeant = and(eq(chats.id, id), eq(chats.memberId, member.id));
  const chat = await database(env).select().from(chats).where(isMeant).get();
  if (chat === undefined) throw notFound("chat");
  return chat;
}

export async function createChat(env: Env, access: Access, { title, message, ...given }: NewChat): Promise<string> {
  const db = database(env);
  const { id: memberId, organizationId } = access.member;
  if ((await db.$count(chats, eq(chats.memberId, memberId))) >= limits.chatsPerMember) {
    throw limitReached(`A member can have ${limits.chatsPerMember} chats. Delete some.`);
  }
  const now = new Date();
  const chat: ChatRow = {
    ...{ id: crypto.randomUUID(), organizationId, memberId, title: title ?? null, createdAt: now, activeAt: now },
    ...{ turnId: null, previousId: null, isTurnSecure: true, overrides: given.overrides ?? {} },
    ...OPEN_SCOPE,
    ...(await scopeChanges(env, access, given)),
  };
  await checkOverrides(env, access, chat);
  await db.insert(chats).values(chat);
  try {
    if (message) await sendMessage(env, access, chat, message);
  } catch (error) {
    await deleteChat(env, chat);
    throw error;
  }
  return chat.id;
}

/** A running turn keeps what it started with. */
export async function updateChat(env: Env, access: Access, chat: ChatRow, patch: ChatPatch): Promise<void> {
  const { title, overrides, agentName } = patch;
  const changes = {
    ...(await scopeChanges(env, access, patch)),
    ...(title && { title }),
    ...(overrides && { overrides }),
  };
  if (overrides !== undefined || agentName !== undefined) await checkOverrides(env, access, { ...chat, ...changes });
  if (Object.keys(changes).length > 0) await database(env).update(chats).set(changes).where(eq(chats.id, chat.id));
}

export async function deleteChat(env: Env, { id }: ChatRow): Promise<void> {
  const db = database(env);
  await db.batch([db.delete(chats).where(eq(chats.id, id)), expireExecutions(env, eq(executions.chatId, id))]);
}

export async function previewReach(env: Env, access: Access, query: ReachQuery): Promise<Reach> {
  const mentioned = query.mentionedAgentNames ?? [];
  const mentionedAgentIds = mentioned.flatMap((name) => access.snapshot.agents.get(name)?.id ?? []);
  return reachOf(access, { ...OPEN_SCOPE, ...(await scopeChanges(env, access, query)), mentionedAgentIds });
}

async function scopeChanges(env: Env, access: Access, given: ChatSettings): Promise<Partial<Scope>> {
  const { agentName, disabledServerIds, networkTools, repo_path, workspace_id } = given;
  const changes: Partial<Scope> = {};
  if (agentName !== undefined) {
    changes.agentId = agentName === null ? null : access.snapshot.agents.get(agentName)?.id;
    if (changes.agentId === undefined) throw invalidField("agentName", "is not an agent of this organization.");
  }
  if (disabledServerIds !== undefined) changes.disabledServerIds = [...new Set(disabledServerIds)];
  if (networkTools !== undefined) changes.networkTools = networkTools;
  if (repo_path !== undefined || workspace_id !== undefined) {
    changes.place = await resolvePlace(env, access.member, { repo_path, workspace_id });
  }
  return changes;
}

/** A chat that overrides nothing can be saved before any provider is. */
async function checkOverrides(env: Env, access: Access, chat: ChatRow): Promise<void> {
  if (Object.values(chat.overrides).some((value) => (value ?? null) !== null)) await turnTask(env, access, chat, "");
}
