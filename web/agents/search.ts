import { type SearchOf, useSearchState } from "../lib/use-search-state.ts";

const from = "/o/$organizationId/agents";

type AgentsSearch = SearchOf<typeof from>;

/** The parameters of Teams & Agents, and a way to change some of them. */
export function useAgentsSearch(): [AgentsSearch, (change: AgentsSearch) => void] {
  return useSearchState(from);
}
