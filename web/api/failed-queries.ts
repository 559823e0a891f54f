import type { Query } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { ApiError } from "./errors.ts";
import { queryClient } from "./query-client.ts";

const cache = queryClient.getQueryCache();

/** A refusal, such as a 404, is an answer: the page that asked knows what to make of it. */
function isUnanswered({ state: { error } }: Query): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);
}

const failed = { type: "active", predicate: isUnanswered } as const;

function subscribe(listener: () => void): () => void {
  // The cache also changes while another component renders.
  return cache.subscribe(() => queueMicrotask(listener));
}

/** Why something that the open page needs could not be loaded. */
export function useLoadFailure(): Error | undefined {
  return useSyncExternalStore(subscribe, () => cache.findAll(failed)[0]?.state.error ?? undefined);
}

export function retryFailedQueries(): Promise<void> {
  return queryClient.refetchQueries(failed, { cancelRefetch: false });
}
