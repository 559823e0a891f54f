import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { api, unwrap } from "../../api/client.ts";
import { serverKeys } from "../../servers/queries.ts";
import type { ToolRules } from "../editor/tool-rules.ts";

const accessApi = api.agents[":name"].access;

export type AgentAccess = InferResponseType<typeof accessApi.$get, 200>;
export type ServerAccess = AgentAccess["servers"][number];
export type ToolAccess = ServerAccess["tools"][number];

/** Under the servers' key, since a change to any server can change the answer. `version` follows the agent's own. */
export function useAgentAccess(name: string, version: string): UseQueryResult<AgentAccess> {
  return useQuery({
    queryKey: [...serverKeys.all, "access", name, version],
    queryFn: () => unwrap(accessApi.$get({ param: { name } })),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
}

export function useDraftAccess(rules: ToolRules): UseQueryResult<AgentAccess> {
  const { externalMcpServers, disabledMcpTools, allowedMcpTools } = rules;
  const json = { externalMcpServers, disabledMcpTools, allowedMcpTools, selectedOnly: true };
  return useQuery({
    queryKey: [...serverKeys.all, "draft access", json],
    queryFn: ({ signal }) => unwrap(api.agents["access-preview"].$post({ json }, { init: { signal } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
