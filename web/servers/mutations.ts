import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import type { InferRequestType, InferResponseType } from "hono/client";
import { unwrap } from "../api/client.ts";
import { queryClient } from "../api/query-client.ts";
import { toastError } from "../ui/toast.tsx";
import { type Catalog, type Server, serverApi, serverKeys, serversApi } from "./queries.ts";

export type NewServer = InferRequestType<typeof serversApi.$post>["json"];
export type ServerChange = Partial<NewServer>;
type TestResult = InferResponseType<typeof serverApi.test.$post, 200>;
type Reinstall = InferResponseType<typeof serverApi.reinstall.$post, 200 | 202>;
type PersonalKey = InferRequestType<typeof serverApi.login.$put>["json"];
type ToolSwitch = InferRequestType<typeof serverApi.tools.$patch>["json"];

export function refreshServers(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: serverKeys.all });
}

/** Shows a record that the API has just returned, without waiting for the refresh. */
function remember(server: Server): void {
  queryClient.setQueryData(serverKeys.one(server.id), server);
  queryClient.setQueryData<Server[]>(serverKeys.list, (list) =>
    list?.map((old) => (old.id === server.id ? server : old)),
  );
  void refreshServers();
}

export function useCreateServer(): UseMutationResult<Server, Error, NewServer> {
  return useMutation({ mutationFn: (json) => unwrap(serversApi.$post({ json })), onSuccess: remember });
}

export function useUpdateServer(id: string): UseMutationResult<Server, Error, ServerChange> {
  return useMutation({
    mutationKey: serverKeys.work(id),
    mutationFn: (json) => unwrap(serverApi.$put({ param: { id }, json })),
    onSuccess: remember,
  });
}

export function useToggleServer(id: string): UseMutationResult<Server, Error, boolean> {
  return useMutation({
    mutationFn: (enabled) => unwrap(serverApi.toggle.$patch({ param: { id }, json: { enabled } })),
    scope: { id: `toggle ${id}` },
    onSuccess: remember,
    onError: toastError,
  });
}

export function useTestServer(id: string): UseMutationResult<TestResult, Error, void> {
  return useMutation({
    mutationKey: serverKeys.work(id),
    mutationFn: () => unwrap(serverApi.test.$post({ param: { id } })),
    onSuccess: refreshServers,
    onError: toastError,
  });
}

export function useReinstall(id: string): UseMutationResult<Reinstall, Error, void> {
  return useMutation({
    mutationKey: serverKeys.work(id),
    mutationFn: () => unwrap(serverApi.reinstall.$post({ param: { id } })),
    onSettled: refreshServers,
  });
}

/** Switches move at once. Their requests go one after another, and the truth is read back after the last. */
export function useSwitchTools(id: string): UseMutationResult<Server, Error, ToolSwitch> {
  const mutationKey = ["switch tools", id];
  const queryKey = serverKeys.catalog(id);
  return useMutation({
    mutationKey,
    scope: { id: mutationKey.join(" ") },
    mutationFn: (json) => unwrap(serverApi.tools.$patch({ param: { id }, json })),
    onMutate: async ({ names, enabled }) => {
      await queryClient.cancelQueries({ queryKey });
      const switched = new Set(names);
      queryClient.setQueriesData<Catalog>(
        { queryKey },
        (old) =>
          old && { ...old, tools: old.tools.map((tool) => (switched.has(tool.name) ? { ...tool, enabled } : tool)) },
      );
    },
    onError: toastError,
    onSettled: () => {
      if (queryClient.isMutating({ mutationKey }) === 1) void refreshServers();
    },
  });
}

/** The API takes whole lists of tools, so each change waits its turn and starts from the record as it is by then. */
export function useChangeToolLists<Choice>(
  id: string,
  changeFor: (current: Server, choice: Choice) => ServerChange,
): UseMutationResult<Server, Error, Choice> {
  const param = { id };
  return useMutation({
    scope: { id: `tool lists ${id}` },
    mutationFn: async (choice) => {
      const current = await unwrap(serverApi.$get({ param }));
      return unwrap(serverApi.$put({ param, json: changeFor(current, choice) }));
    },
    onSuccess: remember,
    onError: toastError,
  });
}

export function useEnterKey(id: string): UseMutationResult<Server, Error, PersonalKey> {
  return useMutation({
    mutationKey: serverKeys.work(id),
    mutationFn: (json) => unwrap(serverApi.login.$put({ param: { id }, json })),
    onSuccess: remember,
  });
}

export async function logOut(id: string): Promise<void> {
  await unwrap(serverApi.logout.$post({ param: { id } }));
  await refreshServers();
}

export async function deleteServer(id: string): Promise<void> {
  await unwrap(serverApi.$delete({ param: { id } }));
  queryClient.setQueryData<Server[]>(serverKeys.list, (list) => list?.filter((server) => server.id !== id));
  // Not fetched now: the record's own page may still be open, and would report it missing.
  await queryClient.invalidateQueries({ queryKey: serverKeys.all, refetchType: "none" });
}
