import type { Runtime } from "../../platform/env.ts";
import { asObject, parseJson } from "../../platform/json.ts";
import { unlessAborted } from "../../platform/patience.ts";
import {
  type Connection,
  connectionLost,
  ErrorCode,
  errorReply,
  type Invocation,
  type Reply,
  unwrap,
} from "../../upstream/index.ts";
import type { Call } from "../call.ts";
import { sealRequestState } from "../request-state.ts";
import type { Step } from "./parked-call.ts";
import { type Round, relayNamed } from "./relay-object.ts";

/** A stream cannot move into an object half-way, so a call that may have to wait for a modern caller starts there. */
export async function callThroughRelay(
  runtime: Runtime,
  connection: Connection,
  call: Call,
  parkedCallId: string | undefined,
): Promise<Reply> {
  const id = parkedCallId ?? crypto.randomUUID();
  const { request, caller } = call;
  const memberId = call.access.member.id;
  const relay = relayNamed(runtime.env, `calls/${memberId}/${connection.serverId}`);
  const finished = Promise.withResolvers<void>();
  const round: Round = {
    deliver: (text) => passOn(parseJson(text) as Invocation, call),
    finished: () => finished.promise,
    siphon: caller.siphon,
  };

  const { abilities, logLevel } = caller;
  // Any round may come with a progress token, so the parked call always reports progress.
  const params = { ...request.params, _meta: { progressToken: id, ...asObject(request.params._meta) } };
  const stepping: Promise<string | undefined> =
    parkedCallId === undefined
      ? relay.start(
          id,
          { connection, memberId, request: JSON.stringify({ ...request, params }), abilities, logLevel },
          round,
        )
      : relay.resume(id, JSON.stringify(request.params.inputResponses ?? {}), round);
  const settled = stepping.catch(() => Promise.reject(connectionLost()));
  // After a cancellation, the object still has to hear of it.
  runtime.waitUntil(settled.catch(() => undefined));
  const text = await unlessAborted(caller.controller.signal, settled).finally(finished.resolve);
  if (text === undefined) {
    return errorReply(ErrorCode.invalidParams, "The call that asked for this input is no longer waiting for it.");
  }

  const step = parseJson(text) as Step;
  if ("outcome" in step) return unwrap(step.outcome);
  const requestState = await sealRequestState(runtime.env, call, { parkedCallId: id });
  return { result: { resultType: "input_required", inputRequests: step.questions, requestState } };
}

/** Each round is a request of its own, with a progress token of its own. */
function passOn({ method, params }: Invocation, { request, caller }: Call): void {
  const { progressToken } = asObject(request.params._meta);
  if (method !== "notifications/progress") caller.notify({ method, params });
  else if (progressToken !== undefined) caller.notify({ method, params: { ...params, progressToken } });
}
