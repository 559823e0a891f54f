import {
  type UseInfiniteQueryResult,
  type UseQueryOptions,
  type UseQueryResult,
  useQuery,
} from "@tanstack/react-query";
import type { Execution, ExecutionQuery, ExecutionSummary, Input } from "../../workers/executions/schemas.ts";
import { api, unwrap } from "../api/client.ts";
import { usePages } from "../api/paging.ts";
import { queryClient } from "../api/query-client.ts";

export type { Execution, ExecutionSummary };

export const executionApi = api.executions[":id"];

type Filters = Partial<Omit<ExecutionQuery, "cursor">>;

export function hasEnded({ status }: Pick<ExecutionSummary, "status">): boolean {
  return status === "completed" || status === "failed" || status === "cancelled";
}

export function refreshExecutions(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["executions"] });
}

export function refreshExecution(id: string): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["executions", "one", id] });
}

export function executionQuery(id: string): UseQueryOptions<Execution> {
  return {
    queryKey: ["executions", "one", id],
    queryFn: async (): Promise<Execution> => unwrap(executionApi.$get({ param: { id: encodeURIComponent(id) } })),
    // A chat has one for each turn, and those that have ended are not loaded again at every change to another.
    staleTime: ({ state: { data } }) => (data && hasEnded(data) ? "static" : 0),
  };
}

export function useExecution(id: string): UseQueryResult<Execution> {
  return useQuery(executionQuery(id));
}

export function useChildren(id: string): UseQueryResult<ExecutionSummary[]> {
  return useQuery({
    queryKey: ["executions", "one", id, "children"],
    queryFn: () => unwrap(executionApi.children.$get({ param: { id } })),
  });
}

export function useExecutions(filters: Filters): UseInfiniteQueryResult<ExecutionSummary[]> {
  return usePages(["executions", "pages", filters], (cursor) => api.executions.$get({ query: { ...filters, cursor } }));
}

export async function cancelExecution(id: string): Promise<void> {
  await unwrap(executionApi.cancel.$post({ param: { id } })).finally(refreshExecutions);
}

export async function answerExecution(id: string, json: Input): Promise<void> {
  await unwrap(executionApi.input.$post({ param: { id }, json })).finally(refreshExecutions);
}
