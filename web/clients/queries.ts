import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { api, unwrap } from "../api/client.ts";
import { queryClient } from "../api/query-client.ts";

export type Client = InferResponseType<typeof api.clients.$get, 200>[number];

const queryKey = ["clients"];

export function useClients(): UseQueryResult<Client[]> {
  return useQuery({ queryKey, queryFn: () => unwrap(api.clients.$get()) });
}

export async function revokeClient(id: string): Promise<void> {
  await unwrap(api.clients[":id"].$delete({ param: { id } }));
  await queryClient.invalidateQueries({ queryKey });
}
