import {
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { api, unwrap } from "../api/client.ts";
import { usePages } from "../api/paging.ts";
import { queryClient } from "../api/query-client.ts";

const approvalApi = api.approvals[":id"];

export type Approval = InferResponseType<typeof approvalApi.$get, 200>;
export type AlwaysAllowed = InferResponseType<typeof api.approvals.always.$get, 200>[number];
export type Verdict = { answer: "approve" | "always" } | { answer: "deny"; reason: string };

/** An expiry is not announced, so whatever can expire is looked at again. */
const LOOK_AGAIN_MS = 30_000;

function refresh(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["approvals"] });
}

/** Of the calls that wait for this member's decision. */
export function useWaitingCount(): number {
  const query = useQuery({
    queryKey: ["approvals", "count"],
    queryFn: () => unwrap(api.approvals.waiting.$get()),
    refetchInterval: ({ state }) => Boolean(state.data?.count) && LOOK_AGAIN_MS,
  });
  return query.data?.count ?? 0;
}

export function useApprovals(status: "pending" | "closed"): UseInfiniteQueryResult<Approval[]> {
  return usePages(
    ["approvals", "pages", status],
    (cursor) => api.approvals.$get({ query: { status, cursor } }),
    status === "pending" && LOOK_AGAIN_MS,
  );
}

function isOpen({ status, usedAt }: Approval): boolean {
  return status === "pending" || (status === "approved" && usedAt === null);
}

export function useApproval(id: string): UseQueryResult<Approval> {
  return useQuery({
    queryKey: ["approvals", "one", id],
    queryFn: () => unwrap(approvalApi.$get({ param: { id: encodeURIComponent(id) } })),
    refetchInterval: ({ state: { data } }) => data !== undefined && isOpen(data) && LOOK_AGAIN_MS,
  });
}

export function useDecide(id: string): UseMutationResult<Approval, Error, Verdict> {
  const param = { id };
  return useMutation({
    mutationFn: (verdict) =>
      verdict.answer === "deny"
        ? unwrap(approvalApi.deny.$post({ param, json: { reason: verdict.reason } }))
        : unwrap(approvalApi.approve.$post({ param, json: { always: verdict.answer === "always" } })),
    onSuccess: (approval) => queryClient.setQueryData(["approvals", "one", id], approval),
    // After a refusal too: someone else may have decided first.
    onSettled: () => void refresh(),
  });
}

export function useAlwaysAllowed(): UseQueryResult<AlwaysAllowed[]> {
  return useQuery({ queryKey: ["approvals", "always"], queryFn: () => unwrap(api.approvals.always.$get()) });
}

export async function takeBack(id: string): Promise<void> {
  await unwrap(api.approvals.always[":id"].$delete({ param: { id } })).finally(refresh);
}
