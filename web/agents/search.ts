import { useNavigate, useSearch } from "@tanstack/react-router";
import type { agentRoutes } from "./routes.ts";

const from = "/o/$organizationId/agents";

type AgentsSearch = (typeof agentRoutes.inOrganization)[0]["types"]["searchSchema"];

/** The parameters of Teams & Agents, and a way to change some of them. */
export function useAgentsSearch(): [AgentsSearch, (change: AgentsSearch) => void] {
  const navigate = useNavigate({ from });
  const change = (changed: AgentsSearch): void =>
    void navigate({ search: (old) => ({ ...old, ...changed }), replace: true, resetScroll: false });
  return [useSearch({ from }), change];
}
