import { useNavigate, useSearch } from "@tanstack/react-router";
import type { activity } from "./routes.ts";

export const from = "/o/$organizationId/activity";

export type ActivitySearch = (typeof activity)["types"]["searchSchema"];

/** The address's parameters, and a way to change filters, which goes back to the newest page. */
export function useFilters(): [ActivitySearch, (change: ActivitySearch) => void] {
  const navigate = useNavigate({ from });
  const filter = (change: ActivitySearch): void =>
    void navigate({ search: (old) => ({ ...old, ...change, cursor: undefined }), replace: true, resetScroll: false });
  return [useSearch({ from }), filter];
}
