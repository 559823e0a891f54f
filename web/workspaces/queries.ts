import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import type { InferRequestType, InferResponseType } from "hono/client";
import { api, unwrap } from "../api/client.ts";
import { queryClient } from "../api/query-client.ts";

const workspaceApi = api.workspaces[":id"];

export type Workspace = InferResponseType<typeof workspaceApi.$get, 200>;
export type Diff = InferResponseType<typeof workspaceApi.diff.$get, 200>;
export type Commit = InferResponseType<typeof workspaceApi.commits.$get, 200>[number];
type NewWorkspace = InferRequestType<typeof api.workspaces.$post>["json"];

const listKey = ["workspaces", "list"];
/** An agent may have changed it at any moment, and what is confirmed must be what is there. */
const FRESH = { staleTime: 0, gcTime: 0 };

export function useWorkspaces(): UseQueryResult<Workspace[]> {
  return useQuery({ queryKey: listKey, queryFn: () => unwrap(api.workspaces.$get()), staleTime: 0 });
}

export function useWorkspace(id: string): UseQueryResult<Workspace> {
  return useQuery({
    queryKey: ["workspaces", id],
    queryFn: () => unwrap(workspaceApi.$get({ param: { id } })),
    ...FRESH,
  });
}

export function useDiff(id: string, query: { of: string; path?: string }): UseQueryResult<Diff> {
  return useQuery({
    queryKey: ["workspaces", id, "diff", query],
    queryFn: () => unwrap(workspaceApi.diff.$get({ param: { id }, query })),
    ...FRESH,
  });
}

export function useCommits(id: string): UseQueryResult<Commit[]> {
  return useQuery({
    queryKey: ["workspaces", id, "commits"],
    queryFn: () => unwrap(workspaceApi.commits.$get({ param: { id } })),
    ...FRESH,
  });
}

export function refreshWorkspace(id: string): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["workspaces", id] });
}

export function useCreateWorkspace(): UseMutationResult<Workspace, Error, NewWorkspace> {
  return useMutation({
    mutationFn: (json) => unwrap(api.workspaces.$post({ json })),
    onSuccess: () => void queryClient.invalidateQueries({ queryKey: listKey }),
  });
}

export async function deleteWorkspace(id: string): Promise<void> {
  await unwrap(workspaceApi.$delete({ param: { id } }));
  queryClient.setQueryData<Workspace[]>(listKey, (list) => list?.filter((each) => each.id !== id));
}
