import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { api, unwrap } from "../api/client.ts";
import { queryClient } from "../api/query-client.ts";

export const agentApi = api.agents[":name"];
export const teamApi = api.teams[":name"];

export type Agent = InferResponseType<typeof agentApi.$get, 200>;
export type Team = InferResponseType<typeof teamApi.$get, 200>;

/** Teams are under it too, since a change to either shows in both. */
const agentKeys = { all: ["agents"], list: ["agents", "list"], teams: ["agents", "teams"] };

export function refreshAgents(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: agentKeys.all });
}

export function useAgents(): UseQueryResult<Agent[]> {
  return useQuery({ queryKey: agentKeys.list, queryFn: () => unwrap(api.agents.$get({ query: {} })) });
}

export function useTeams(): UseQueryResult<Team[]> {
  return useQuery({ queryKey: agentKeys.teams, queryFn: () => unwrap(api.teams.$get()) });
}
