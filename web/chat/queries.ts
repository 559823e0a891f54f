import { keepPreviousData, type UseInfiniteQueryResult, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type {
  Chat,
  ChatMessage,
  ChatPatch,
  ChatSummary,
  NewChat,
  Reach,
} from "../../workers/executions/chats/schemas.ts";
import { api, unwrap } from "../api/client.ts";
import { usePages } from "../api/paging.ts";
import { queryClient } from "../api/query-client.ts";
import type { ExecutionSummary } from "../executions/queries.ts";

export type { Chat, ChatMessage, Reach };

/** Those of a saved chat, or of one that its first message will create. */
export type Settings = Pick<Chat, "agentName" | "disabledServerIds" | "networkTools" | "overrides"> &
  Pick<ChatPatch, "repo_path" | "workspace_id">;
export type SettingsProps = { settings: Settings; onChange(change: Partial<Settings>): Promise<void> };

const chatApi = api.chats[":id"];
const CHATS = ["executions", "chats"];
const REACH = ["servers", "chat-reach"];
/** A turn that was cut off as it started announces nothing. */
const LOOK_AGAIN_MS = 30_000;

export function refreshChats(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: CHATS });
}

export function useChats(): UseInfiniteQueryResult<ChatSummary[]> {
  return usePages([...CHATS, "pages"], (cursor) => api.chats.$get({ query: { cursor } }));
}

export function useChat(id: string): UseQueryResult<Chat> {
  return useQuery({
    queryKey: [...CHATS, id],
    queryFn: () => unwrap(chatApi.$get({ param: { id: encodeURIComponent(id) } })),
    refetchInterval: ({ state }) => Boolean(state.data?.runningTurn) && LOOK_AGAIN_MS,
  });
}

export function useTurns(id: string): UseInfiniteQueryResult<ExecutionSummary[]> {
  return usePages([...CHATS, id, "turns"], (cursor) => chatApi.turns.$get({ param: { id }, query: { cursor } }));
}

/** Never fresh, since a login happens in another tab. */
export function useReach({ overrides: _, ...scope }: Settings, mentionedAgentNames: string[]): UseQueryResult<Reach> {
  const json = { ...scope, mentionedAgentNames };
  return useQuery({
    queryKey: [...REACH, json],
    queryFn: () => unwrap(api.chats.preview.$post({ json })),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
}

export function refreshReach(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: REACH });
}

export async function createChat(json: NewChat): Promise<Chat> {
  const chat = await unwrap(api.chats.$post({ json }));
  void refreshChats();
  queryClient.setQueryData([...CHATS, chat.id], chat);
  return chat;
}

export async function updateChat(id: string, json: ChatPatch): Promise<void> {
  await unwrap(chatApi.$put({ param: { id }, json })).finally(refreshChats);
}

export async function deleteChat(id: string): Promise<void> {
  await unwrap(chatApi.$delete({ param: { id } }));
}

export async function sendMessage(id: string, json: ChatMessage): Promise<void> {
  await unwrap(chatApi.turns.$post({ param: { id }, json })).finally(refreshChats);
}

export async function stopTurn(id: string): Promise<void> {
  await unwrap(chatApi.stop.$post({ param: { id } })).finally(refreshChats);
}
