import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { InferRequestType, InferResponseType } from "hono/client";
import { unwrap } from "../../api/client.ts";
import { usePages } from "../../api/paging.ts";
import { refreshServers } from "../mutations.ts";
import { serverApi, serverKeys } from "../queries.ts";

export type ToolChange = InferResponseType<typeof serverApi.changes.$get, 200>[number];
export type Acceptance = InferRequestType<typeof serverApi.changes.accept.$post>["json"];

export function useChanges(id: string, state: ToolChange["state"]): UseInfiniteQueryResult<ToolChange[]> {
  return usePages([...serverKeys.changes(id), state], (cursor) =>
    serverApi.changes.$get({ param: { id }, query: { state, cursor } }),
  );
}

/** Reloads after a refusal too, which usually means that the list on the screen is out of date. */
export async function acceptChanges(id: string, json: Acceptance): Promise<void> {
  await unwrap(serverApi.changes.accept.$post({ param: { id }, json })).finally(refreshServers);
}
