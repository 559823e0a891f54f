import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { api, unwrap } from "../api/client.ts";

export type Summary = InferResponseType<typeof api.activity.summary.$get, 200>;

export function useSummary(range: Summary["range"]): UseQueryResult<Summary> {
  return useQuery({
    queryKey: ["activity", "summary", range],
    queryFn: () => unwrap(api.activity.summary.$get({ query: { range } })),
    placeholderData: keepPreviousData,
    // The range moves on even while nobody calls.
    refetchInterval: 300_000,
  });
}
