import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { api, unwrap } from "../api/client.ts";
import { isUnderWay, POLL_MS, type Server, serverApi, serverKeys, useIsWorkingOn } from "../servers/queries.ts";

export type Runner = InferResponseType<typeof api.runner.$get, 200>;
export type Process = InferResponseType<typeof serverApi.process.$get, 200>;

/** Asking wakes a runner that sleeps, so the answer is kept for a while. */
export function useRunner(): UseQueryResult<Runner> {
  return useQuery({
    queryKey: ["runner"],
    queryFn: () => unwrap(api.runner.$get()),
    staleTime: ({ state }) => (state.data?.available ? 300_000 : 5000),
  });
}

/** The name of the secret or variable that a key can be pointed at. The bare key, until the prefix is known. */
export function useFullName(key: string): string {
  return (useRunner().data?.credentialPrefix ?? "") + key;
}

export function isComingUp(process: Process | undefined): boolean {
  return process?.state === "installing" || process?.state === "starting";
}

/** Of a stdio server. It is watched only while something is under way, and read once more at the end. */
export function useProcess(server: Server): UseQueryResult<Process> {
  const { id } = server;
  const isBusy = useIsWorkingOn(id) || isUnderWay(server);
  return useQuery({
    queryKey: [...serverKeys.process(id), isBusy],
    queryFn: () => unwrap(serverApi.process.$get({ param: { id } })),
    enabled: server.type === "stdio",
    placeholderData: keepPreviousData,
    // Any call may have started it since.
    staleTime: 0,
    gcTime: 0,
    refetchInterval: ({ state }) => (isBusy || (!state.error && isComingUp(state.data))) && POLL_MS,
  });
}
