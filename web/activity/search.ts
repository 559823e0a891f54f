import { type SearchOf, useSearchState } from "../lib/use-search-state.ts";

export const from = "/o/$organizationId/activity";

export type ActivitySearch = SearchOf<typeof from>;

/** The address's parameters, and a way to change filters, which goes back to the newest page. */
export function useFilters(): [ActivitySearch, (change: ActivitySearch) => void] {
  const [search, go] = useSearchState(from);
  return [search, (change) => go({ ...change, cursor: undefined })];
}
