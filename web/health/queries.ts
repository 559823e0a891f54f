import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { unwrap } from "../api/client.ts";
import { serverApi, serverKeys } from "../servers/queries.ts";

export type Health = InferResponseType<typeof serverApi.health.$get, 200>;
export type Incident = Health["incidents"][number];

/** A check that changes nothing is not announced, so the history is read again at the monitor's pace. */
export function useHealth(id: string): UseQueryResult<Health> {
  return useQuery({
    queryKey: serverKeys.health(id),
    queryFn: () => unwrap(serverApi.health.$get({ param: { id } })),
    refetchInterval: ({ state }) => Math.min(state.data?.intervalSeconds ?? 60, 60) * 1000,
  });
}
