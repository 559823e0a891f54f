import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useMe } from "../accounts/queries.ts";
import { api } from "../api/client.ts";
import { readPage } from "../api/paging.ts";

/** `isUnderWay` once a client has called, or so much else has that nobody needs a guide. */
export type Progress = { hasCalled: boolean; isUnderWay: boolean };

const LOOKED_AT = 50;

export function useProgress(): UseQueryResult<Progress> {
  return useQuery({
    queryKey: ["activity", "progress"],
    async queryFn(): Promise<Progress> {
      const { items } = await readPage(api.activity.$get({ query: { limit: LOOKED_AT } }));
      const fromClient = items.some(({ via }) => via === "key" || via === "client");
      return { hasCalled: items.length > 0, isUnderWay: fromClient || items.length === LOOKED_AT };
    },
    staleTime: ({ state }) => (state.data?.isUnderWay ? "static" : 0),
  });
}

/** Whether this member has hidden the first steps in this browser, and a way to do so. */
export function useDismissal(): [boolean, () => void] {
  const key = `patchbay-first-steps-${useMe().member.id}`;
  const [isDismissed, setDismissed] = useState(localStorage.getItem(key) !== null);
  function dismiss(): void {
    localStorage.setItem(key, "hidden");
    setDismissed(true);
  }
  return [isDismissed, dismiss];
}
