import { type UseInfiniteQueryResult, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { api, unwrap } from "../api/client.ts";
import { usePages } from "../api/paging.ts";
import { queryClient } from "../api/query-client.ts";

export type Notification = InferResponseType<typeof api.notifications.$get, 200>[number];

function refresh(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["notifications"] });
}

export function useUnreadCount(): number {
  const queryFn = (): Promise<{ count: number }> => unwrap(api.notifications["unread-count"].$get());
  return useQuery({ queryKey: ["notifications", "count"], queryFn }).data?.count ?? 0;
}

export function useInbox(onlyUnread: boolean): UseInfiniteQueryResult<Notification[]> {
  const unread = onlyUnread ? "true" : undefined;
  return usePages(["notifications", "pages", unread], (cursor) =>
    api.notifications.$get({ query: { unread, cursor } }),
  );
}

/** The newest hundred, kept current. */
export function useUnreadNotifications(): UseQueryResult<Notification[]> {
  return useQuery({
    queryKey: ["notifications", "unread"],
    queryFn: () => unwrap(api.notifications.$get({ query: { unread: "true" } })),
  });
}

export async function setRead(id: string, read: boolean): Promise<void> {
  // Kept alive, since it often goes with a click on a link that leaves the dashboard.
  await unwrap(api.notifications[":id"].$put({ param: { id }, json: { read } }, { init: { keepalive: true } }));
  await refresh();
}

export async function markAllRead(): Promise<void> {
  await unwrap(api.notifications["read-all"].$post());
  await refresh();
}
