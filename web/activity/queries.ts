import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { InferRequestType, InferResponseType } from "hono/client";
import { api, unwrap } from "../api/client.ts";
import { readPage } from "../api/paging.ts";
import { ranges } from "./labels.ts";
import type { ActivitySearch } from "./search.ts";

const callApi = api.activity[":id"];

export type Call = InferResponseType<typeof api.activity.$get, 200>[number];
export type CallDetail = InferResponseType<typeof callApi.$get, 200>;
export type CallPage = { items: Call[]; cursor: string | undefined };
type Filters = Omit<InferRequestType<typeof api.activity.$get>["query"], "limit" | "cursor">;

/** Of the empty pages that a filter which matches little can give. */
const PAGES_SKIPPED = 20;

/** A range such as "the last hour" is reckoned from now. */
export function periodOf({ range, from, to }: ActivitySearch): Pick<Filters, "from" | "to"> {
  const hours = ranges.find(({ id }) => id === range)?.hours;
  return hours ? { from: new Date(Date.now() - hours * 3_600_000).toISOString() } : { from, to };
}

export function filtersOf({ server, tool, outcome, member, requestId, ...search }: ActivitySearch): Filters {
  return {
    server,
    tool,
    outcome: outcome as Filters["outcome"],
    member,
    requestId: requestId?.trim() || undefined,
    ...periodOf(search),
  };
}

/** Unless `isFollowing`, the page stays as it was loaded. */
export function useCalls({ call: _, ...search }: ActivitySearch, isFollowing: boolean): UseQueryResult<CallPage> {
  const read = (cursor: string | undefined): Promise<CallPage> =>
    readPage(api.activity.$get({ query: { ...filtersOf(search), cursor } }));
  return useQuery({
    queryKey: ["activity", "calls", search],
    async queryFn() {
      let page = await read(search.cursor);
      for (let left = PAGES_SKIPPED; left > 0 && page.items.length === 0 && page.cursor; left--) {
        page = await read(page.cursor);
      }
      return page;
    },
    enabled: ({ state }) => isFollowing || state.data === undefined,
    gcTime: 0,
  });
}

/** An entry never changes, so its key is not under the live topic. */
export function useCall(id: string): UseQueryResult<CallDetail> {
  return useQuery({
    queryKey: ["call", id],
    queryFn: () => unwrap(callApi.$get({ param: { id: encodeURIComponent(id) } })),
    gcTime: 0,
  });
}
