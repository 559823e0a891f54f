import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import { useRouteContext } from "@tanstack/react-router";
import type { InferRequestType, InferResponseType } from "hono/client";
import { api, organizationHeader, unwrap } from "../api/client.ts";
import { leaveAfter, queryClient } from "../api/query-client.ts";
import { toastError } from "../ui/toast.tsx";

export type Me = InferResponseType<typeof api.me.$get, 200>;
export type Session = NonNullable<InferResponseType<typeof api.auth.session.$get, 200>["session"]>;
type SsoStart = InferRequestType<typeof api.auth.sso.start.$post>["json"];

export async function loadSession(): Promise<Session | null> {
  return (await unwrap(api.auth.session.$get())).session;
}

export function useSession(): UseQueryResult<Session | null> {
  return useQuery({ queryKey: ["session"], queryFn: loadSession });
}

export function useSignUpOffer(): UseQueryResult<{ open: boolean }> {
  return useQuery({ queryKey: ["sign-up"], queryFn: () => unwrap(api.signup.$get()) });
}

/** Leaves for the organization's provider. */
export function useStartSso(): UseMutationResult<{ url: string }, Error, SsoStart> {
  return useMutation({
    mutationFn: (json) => unwrap(api.auth.sso.start.$post({ json })),
    onSuccess: ({ url }) => location.assign(url),
  });
}

export function loadMe(organizationId: string | undefined): Promise<Me> {
  return queryClient.ensureQueryData({
    queryKey: ["me", organizationId],
    queryFn: () => unwrap(api.me.$get(undefined, { headers: organizationHeader(organizationId) })),
    gcTime: Number.POSITIVE_INFINITY,
    // The route's guard answers a 401 itself.
    meta: { guarded: true },
  });
}

export async function setupRequired(): Promise<boolean> {
  return (await unwrap(api.setup.$get())).required;
}

export function useMe(): Me {
  return useRouteContext({ from: "/o/$organizationId", select: (context) => context.me });
}

/** The `params` of a link to a page of the open organization. */
export function useOrganizationParams(): { organizationId: string } {
  return { organizationId: useMe().organization.id };
}

export function signOut(): void {
  leaveAfter(unwrap(api.auth["sign-out"].$post())).catch(toastError);
}
