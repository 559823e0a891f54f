import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import type { InferRequestType, InferResponseType } from "hono/client";
import { api, unwrap } from "../api/client.ts";
import { queryClient } from "../api/query-client.ts";

const repositoryApi = api.repos[":id"];
const discoverApi = api.mcp.servers.discover[":id"];

export type Repository = InferResponseType<typeof repositoryApi.$get, 200>;
export type Discovery = InferResponseType<typeof discoverApi.$get, 200>;
export type Candidate = Discovery["candidates"][number];
export type RepositoryChange = InferRequestType<typeof repositoryApi.$put>["json"];

const queryKey = ["repositories"];

function refresh(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey });
}

export function useRepositories(): UseQueryResult<Repository[]> {
  return useQuery({ queryKey, queryFn: () => unwrap(api.repos.$get()) });
}

/** Without an id, it registers one. */
export function useSaveRepository(id?: string): UseMutationResult<Repository, Error, RepositoryChange> {
  return useMutation({
    mutationFn: (json) =>
      id === undefined
        ? unwrap(api.repos.$post({ json: { name: "", url: "", ...json } }))
        : unwrap(repositoryApi.$put({ param: { id }, json })),
    // Not awaited: the form may go once the list has the repository, and its own callback would go with it.
    onSuccess(saved) {
      queryClient.setQueryData<Repository[]>(queryKey, (list = []) =>
        id === undefined ? [...list, saved] : list.map((old) => (old.id === id ? saved : old)),
      );
      void refresh();
    },
  });
}

export async function deleteRepository(id: string): Promise<void> {
  await unwrap(repositoryApi.$delete({ param: { id } }));
  await refresh();
}

/** With `entryPath`, it describes that one file. */
export function scan(id: string, entryPath?: string): Promise<Discovery> {
  return unwrap(discoverApi.$get({ param: { id }, query: { entryPath } }));
}

/** Each scan fetches from the git host, so there is one each time that it is shown, and none in the background. */
export function useScan(id: string): UseQueryResult<Discovery> {
  return useQuery({
    queryKey: ["scan", id],
    queryFn: () => scan(id),
    gcTime: 0,
    staleTime: Number.POSITIVE_INFINITY,
    refetchOnWindowFocus: false,
  });
}
