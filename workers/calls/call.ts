import type { Access, KnownServer } from "../access/index.ts";
import { noteRefusedKey } from "../credentials/index.ts";
import type { Runtime } from "../platform/env.ts";
import { logFault } from "../platform/errors.ts";
import { citingRequestId } from "../platform/log.ts";
import {
  type Caller,
  carriedToLegacy,
  connectionTo,
  type Era,
  ErrorCode,
  errorReply,
  type Reply,
  requestUpstream,
  type Session,
  sessionOf,
  toolError,
  toolErrorText,
  UpstreamFailure,
  type UpstreamRequest,
} from "../upstream/index.ts";
import type { Pass } from "./approvals/store.ts";
import { callHooks } from "./hooks.ts";
import { answerInputRounds } from "./input-rounds.ts";
import { askToLogIn } from "./login-request.ts";
import { confirmLogin, LOGIN_TOOL } from "./login-tool.ts";
import type { CallRecord } from "./record.ts";
import { callThroughRelay } from "./relay/relayed-call.ts";
import { INVALID_STATE, openRequestState, sealRequestState } from "./request-state.ts";

/** A request that is allowed or approved, in the server's own names. */
export type Call = {
  access: Access;
  server: KnownServer;
  request: UpstreamRequest;
  caller: Caller;
  era: Era;
  record: CallRecord;
  /** In an earlier round of this call, so that asking again would only loop. */
  hasAskedToLogIn?: boolean;
  /** The approval that it runs on. */
  pass?: Pass;
};

/** Only these may ask the caller for input. */
const INTERACTIVE_METHODS = ["tools/call", "prompts/get", "resources/read"];
const UNKNOWN_TOOL = /unknown tool|no such tool|tool\b.{0,300}\bnot found/i;

/** What goes wrong on the way is a reply too. */
export async function callServer(runtime: Runtime, call: Call): Promise<Reply> {
  const { access, server, request, record } = call;
  try {
    const session = await sessionWith(runtime, access, server);
    if (server.login && request.method === "tools/call" && request.params.name === LOGIN_TOOL) {
      return record.replied(await confirmLogin(runtime, server, session.connection));
    }
    const reply = await (call.era === "modern"
      ? callForModernCaller(runtime, session, call)
      : answerInputRounds(runtime, session, request, call.caller));
    record.replied(reply);
    callHooks.onOutcome?.(runtime, server.row);
    if (request.method === "tools/call" && saysUnknownTool(reply)) session.refreshCatalog();
    return reply;
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    record.failed(error);
    callHooks.onOutcome?.(runtime, server.row, error);
    if (error.code !== "needs_login") return failureReply(call, error);
    if (server.login?.sealedKey) {
      runtime.waitUntil(
        noteRefusedKey(runtime.env, server.login).catch((fault) => logFault("noting a refusal", fault)),
      );
    }
    return askToLogIn(runtime.env, call, error);
  }
}

/** Sessions are per member, so that what a server remembers of one person's calls never reaches another. */
export async function sessionWith(runtime: Runtime, { member }: Access, server: KnownServer): Promise<Session> {
  server.connection ??= await connectionTo(runtime.env, server.row, server, member.inOperatorOrganization);
  return sessionOf(runtime, server.connection, member.id);
}

/** A modern caller is asked for input by a result, and answers by sending the request again. */
async function callForModernCaller(runtime: Runtime, session: Session, call: Call): Promise<Reply> {
  const { server, caller } = call;
  const request = { ...call.request, isFromModernCaller: true };
  const { requestState, ...params } = request.params;
  const state = requestState === undefined ? {} : await openRequestState(runtime.env, call, requestState);
  if (state === undefined) return INVALID_STATE;

  const mayBeAsked =
    INTERACTIVE_METHODS.includes(request.method) && carriedToLegacy(session.connection, caller.abilities).length > 0;
  if (state.parkedCallId !== undefined || (server.era === "legacy" && mayBeAsked)) {
    return callThroughRelay(runtime, session.connection, { ...call, request }, state.parkedCallId);
  }

  const passed = { ...request, params: { ...params, requestState: state.upstream } };
  const reply = await requestUpstream(runtime, session, passed, caller);
  if (reply.result?.resultType !== "input_required") return reply;
  const sealed = await sealRequestState(runtime.env, call, { upstream: reply.result.requestState, pass: call.pass });
  return { result: { ...reply.result, requestState: sealed } };
}

function saysUnknownTool({ result, error }: Reply): boolean {
  const text = error ? error.message : toolErrorText(result);
  return text !== undefined && UNKNOWN_TOOL.test(text.slice(0, 500));
}

export function failureReply({ server, request }: Pick<Call, "server" | "request">, failure: UpstreamFailure): Reply {
  const text = `The call to the server "${server.name}" failed. ${failure.message}`;
  if (request.method !== "tools/call") return errorReply(ErrorCode.internal, citingRequestId(text));
  const outcome = failure.mayHaveRun
    ? "The outcome is unknown: the tool may have run, so the call was not repeated."
    : "The tool did not run.";
  return toolError(citingRequestId(`${text} ${outcome}`));
}
