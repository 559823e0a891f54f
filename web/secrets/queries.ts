import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { api, unwrap } from "../api/client.ts";
import { refreshServers } from "../servers/mutations.ts";
import { serverKeys } from "../servers/queries.ts";

export type Secret = InferResponseType<typeof api.secrets.$get, 200>[number];

const secretApi = api.secrets[":key"];

/** For admins. It is kept among the servers' queries, since a change to either shows in the other. */
export function useSecrets(): UseQueryResult<Secret[]> {
  return useQuery({ queryKey: [...serverKeys.all, "secrets"], queryFn: () => unwrap(api.secrets.$get()) });
}

export function useSetSecret(): UseMutationResult<unknown, Error, { name: string; value: string }> {
  return useMutation({
    mutationFn: ({ name, value }) =>
      unwrap(secretApi.$put({ param: { key: encodeURIComponent(name) }, json: { value } })),
    onSuccess: refreshServers,
  });
}

export async function deleteSecret(name: string): Promise<void> {
  await unwrap(secretApi.$delete({ param: { key: name } }));
  await refreshServers();
}
