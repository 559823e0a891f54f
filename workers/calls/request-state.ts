import type { Access, KnownServer } from "../access/index.ts";
import { digest } from "../platform/digest.ts";
import type { Env } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { type SealContext, seal, unseal } from "../platform/sealing.ts";
import { ErrorCode, errorReply, type Invocation } from "../upstream/index.ts";
import type { Pass } from "./approvals/store.ts";

/** What a modern caller carries between rounds: a modern server's own state, or the call that waits in `CallRelay`. */
type RequestState = { upstream?: unknown; parkedCallId?: string; pass?: Pass };
type Subject = { access: Access; server: KnownServer; request: Invocation };

export const INVALID_STATE = errorReply(
  ErrorCode.invalidParams,
  "requestState is not valid for this request, or has expired.",
);

export function sealRequestState(env: Env, subject: Subject, state: RequestState): Promise<string> {
  return seal(env, contextOf(subject), JSON.stringify({ state, expiresAt: Date.now() + limits.answerSeconds * 1000 }));
}

/** Undefined unless Patchbay gave this very state to this member, for this tool of this server, not long ago. */
export async function openRequestState(env: Env, subject: Subject, sealed: unknown): Promise<RequestState | undefined> {
  const text = await unseal(env, contextOf(subject), String(sealed)).catch(() => undefined);
  if (text === undefined) return undefined;
  const { state, expiresAt } = JSON.parse(text) as { state: RequestState; expiresAt: number };
  return Date.now() < expiresAt ? state : undefined;
}

function contextOf({ access: { member }, server, request: { method, params } }: Subject): SealContext {
  const field = digest(
    JSON.stringify([member.id, server.row.connectionVersion, server.login?.id, method, params.name, params.uri]),
  );
  return { purpose: "request-state", organizationId: member.organizationId, recordId: server.id, field };
}
