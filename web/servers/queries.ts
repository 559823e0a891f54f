import { type UseQueryResult, useIsMutating, useQuery } from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { api, unwrap } from "../api/client.ts";
import { hasStatus } from "../api/errors.ts";

export const serversApi = api.mcp.servers;
export const serverApi = api.mcp.servers[":id"];

export type Server = InferResponseType<typeof serverApi.$get, 200>;
export type Catalog = InferResponseType<typeof serverApi.catalog.$get, 200>;
export type Tool = Catalog["tools"][number];
export type ToolGroup = InferResponseType<typeof api.mcp.tools.$get, 200>[number];

export const serverKeys = {
  all: ["servers"],
  list: ["servers", "list"],
  unsharedLogins: ["servers", "unshared logins"],
  toolGroups: ["servers", "tools"],
  one: (id: string): string[] => ["servers", "one", id],
  health: (id: string): string[] => ["servers", "one", id, "health"],
  changes: (id: string): string[] => ["servers", "one", id, "changes"],
  catalog: (id: string): string[] => ["servers", "catalog", id],
  process: (id: string): string[] => ["servers", "process", id],
  /** Of the mutations that wait for a test or an install. */
  work: (id: string): string[] => ["server work", id],
};

/** The server takes members' own logins, and this member has none that works. */
export function lacksLogin({ login, canUse, enabled }: Server): boolean {
  return canUse && enabled && login !== undefined && login.state !== "signed_in";
}

export const POLL_MS = 1000;

/** A slow test or install goes on after its request was answered, so the record is watched until it has a result. */
export function isUnderWay({ status, login, starting, reinstall }: Server): boolean {
  const awaitsTest = status === "untested" && (!login || (login.state === "signed_in" && !login.problem));
  return awaitsTest || starting || reinstall?.state === "running";
}

/** Whether this page is waiting for the answer to a test, a save or a reinstall. */
export function useIsWorkingOn(id: string): boolean {
  return useIsMutating({ mutationKey: serverKeys.work(id) }) > 0;
}

export function useServers(): UseQueryResult<Server[]> {
  return useQuery({
    queryKey: serverKeys.list,
    queryFn: () => unwrap(serversApi.$get({ query: {} })),
    refetchInterval: ({ state }) => Boolean(state.data?.some(isUnderWay)) && 2 * POLL_MS,
  });
}

export function useServer(id: string): UseQueryResult<Server> {
  const isWorking = useIsWorkingOn(id);
  return useQuery({
    queryKey: serverKeys.one(id),
    queryFn: () => unwrap(serverApi.$get({ param: { id: encodeURIComponent(id) } })),
    refetchInterval({ state: { data, error } }) {
      if (hasStatus(error, 404)) return false;
      // A check that changes nothing but the time of the last check is not announced.
      return isWorking || (data !== undefined && isUnderWay(data)) ? POLL_MS : 60 * POLL_MS;
    },
  });
}

/** Loaded again after each test or check, with the last one shown meanwhile. */
export function useCatalog({ id, lastTestedAt }: Server): UseQueryResult<Catalog> {
  return useQuery({
    queryKey: [...serverKeys.catalog(id), lastTestedAt],
    queryFn: () => unwrap(serverApi.catalog.$get({ param: { id } })),
    placeholderData: (previous, query) => (query?.queryKey.includes(id) ? previous : undefined),
  });
}

export function useToolGroups(enabled = true): UseQueryResult<ToolGroup[]> {
  return useQuery({ queryKey: serverKeys.toolGroups, queryFn: () => unwrap(api.mcp.tools.$get()), enabled });
}
