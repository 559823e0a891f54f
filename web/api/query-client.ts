import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { openOrganization } from "../lib/open-organization.ts";
import { hasCode, hasStatus, needsSignIn } from "./errors.ts";

let isSigningOut = false;

/** Loads a new document afterwards, so that nothing of the member's stays in memory. */
export async function leaveAfter(signingOut: Promise<unknown>): Promise<void> {
  // A query that is refused meanwhile must not lead the next person back to this member's page.
  isSigningOut = true;
  try {
    await signingOut;
  } catch (error) {
    isSigningOut = false;
    throw error;
  }
  location.assign("/sign-in");
}

/**
 * A session that ended leads to sign-in and back, and a suspension to the page that explains it. Loading a new document
 * leaves no cached data behind.
 */
function leaveIfRefused(error: Error): void {
  const organization = openOrganization();
  if (isSigningOut || organization === undefined) return;
  if (hasCode(error, "suspended")) location.reload();
  if (!needsSignIn(error)) return;
  location.assign(`/sign-in?${new URLSearchParams({ organization, next: location.pathname + location.search })}`);
}

/** Holds one organization's data: changing to another loads a new document. */
export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error, query) => query.meta?.guarded || leaveIfRefused(error) }),
  mutationCache: new MutationCache({ onError: leaveIfRefused }),
  defaultOptions: {
    // "always", because a browser that is offline can still reach a Patchbay on its own machine.
    queries: {
      networkMode: "always",
      staleTime: 5000,
      retry: (failures, error) => failures < 1 && hasStatus(error, 0, 502, 503, 504),
    },
    // Passwords and keys pass through mutations, so none is kept once its form is gone.
    mutations: { networkMode: "always", gcTime: 0 },
  },
});
