import { type UseInfiniteQueryResult, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { HostedOrganization, OrganizationLimits } from "../../workers/lifecycle/operator/schemas.ts";
import { api, unwrap } from "../api/client.ts";
import { usePages } from "../api/paging.ts";
import { queryClient } from "../api/query-client.ts";

export type { HostedOrganization };

export const hostedApi = api.operator.organizations[":id"];

export function useHostedOrganizations(
  q: string | undefined,
  given: string | undefined,
): UseInfiniteQueryResult<HostedOrganization[]> {
  const state = given === "active" || given === "suspended" ? given : undefined;
  return usePages(["operator", "list", q, state], (cursor) =>
    api.operator.organizations.$get({ query: { q, state, cursor } }),
  );
}

/** Asked anew each time, since a change is decided on it. */
export function useHostedOrganization(id: string): UseQueryResult<HostedOrganization> {
  return useQuery({
    queryKey: ["operator", "one", id],
    queryFn: () => unwrap(hostedApi.$get({ param: { id } })),
    gcTime: 0,
  });
}

export function refreshHosted(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["operator", "list"] });
}

export function useOwnLimits(): UseQueryResult<OrganizationLimits> {
  return useQuery({ queryKey: ["limits"], queryFn: () => unwrap(api.organization.limits.$get()), staleTime: 0 });
}
