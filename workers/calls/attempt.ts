import { type Decision, isKnownServer, type ToolSource } from "../access/index.ts";
import type { Entry } from "../catalog/index.ts";
import type { Env, Runtime } from "../platform/env.ts";
import { takesLogins } from "../servers/index.ts";
import type { Reply } from "../upstream/index.ts";
import { type Awaited, refuse, seekApproval, type Waiting } from "./approvals/gate.ts";
import { modernAnswerIn } from "./approvals/in-place.ts";
import { spendInPassing } from "./approvals/standing.ts";
import { continueApproval, type Pass } from "./approvals/store.ts";
import { callKeyOf, type Subject } from "./approvals/subject.ts";
import { loadBuiltIns } from "./built-in.ts";
import { type Call, callServer } from "./call.ts";
import { INVALID_STATE, openRequestState } from "./request-state.ts";

/** A request that `decide` has not denied, in the server's own names. */
export type Attempt = Omit<Call, "server" | "access" | "pass"> & {
  access: Subject["access"];
  source: ToolSource;
  entry: Entry | undefined;
  decision: Decision;
  waiting: Waiting;
  /** Nothing has reached the tool before this, and nothing does if it throws. */
  beforeSend?(): void;
};

/** The one way from a decision to a tool, for every kind of caller. */
export function attemptCall(runtime: Runtime, attempt: Attempt): Promise<Reply | Awaited> {
  const { source, entry, request, decision, waiting } = attempt;
  // A person's answer counts even if the rules have been loosened since they were asked.
  const hasAsked = waiting.awaitedId !== undefined || modernAnswerIn(request.params) !== undefined;
  const isGated = (decision.verdict === "ask" || hasAsked) && request.method === "tools/call";
  if (isGated) attempt.record.awaitApproval(decision.reason);
  else if (decision.reason === "always_allowed" && entry && !lacksLogin(source)) {
    spendInPassing(runtime, { access: attempt.access, source, tool: entry, arguments: request.params.arguments ?? {} });
  }
  return isGated && entry && !lacksLogin(source) ? callOnceApproved(runtime, attempt, entry) : run(runtime, attempt);
}

/** No connection can be made then, so the caller gets the login link first, and no approval is spent on that. */
export function lacksLogin(source: ToolSource): boolean {
  return isKnownServer(source) && takesLogins(source.row) && source.login?.state !== "signed_in";
}

async function callOnceApproved(runtime: Runtime, attempt: Attempt, tool: Entry): Promise<Reply | Awaited> {
  const { access, source, request, decision, record, era } = attempt;
  const { params } = request;
  const subject = { access, source, tool, arguments: params.arguments ?? {} };
  const refusal = isKnownServer(source)
    ? undefined
    : (await loadBuiltIns()).tools.get(tool.name)?.refuse(subject.arguments);
  if (refusal !== undefined) return record.replied({ result: refusal });

  const resumed = era === "modern" ? await resume(runtime.env, attempt, subject) : undefined;
  if (resumed !== undefined) {
    if (!("pass" in resumed)) return resumed;
    record.approved();
    return run(runtime, attempt, resumed.pass);
  }

  const answered = modernAnswerIn(params);
  const outcome = await seekApproval(runtime.env, { ...attempt, ...subject, rule: decision.reason, answered });
  if (!("pass" in outcome)) return outcome;
  record.approved();
  // What was shown is what is sent.
  const shown = { name: tool.name, arguments: outcome.arguments, _meta: params._meta };
  return run(runtime, { ...attempt, request: { ...request, params: shown } }, outcome.pass);
}

/** A modern caller answers a server's question by sending the call again, which needs no second approval. */
async function resume(
  env: Env,
  attempt: Attempt,
  subject: Subject,
): Promise<{ pass: Pass | undefined } | Reply | undefined> {
  const { access, source, request, record } = attempt;
  const { requestState } = request.params;
  if (requestState === undefined || !isKnownServer(source)) return undefined;
  const state = await openRequestState(env, { access, server: source, request }, requestState);
  if (state === undefined) return record.replied(INVALID_STATE);
  // A parked call is under way already, with the arguments that it began with, and takes each answer once.
  if (state.parkedCallId !== undefined) return { pass: undefined };
  if (state.pass === undefined) return undefined;
  const pass = await continueApproval(env, state.pass, callKeyOf(subject));
  return pass ? { pass } : refuse(record, "approval_used");
}

function run(runtime: Runtime, attempt: Attempt, pass?: Pass): Promise<Reply> {
  const { access, source, request, caller, era, record, hasAskedToLogIn } = attempt;
  attempt.beforeSend?.();
  if (!isKnownServer(source)) return runBuiltIn(runtime, attempt);
  return callServer(runtime, { access, server: source, request, caller, era, record, hasAskedToLogIn, pass });
}

async function runBuiltIn(runtime: Runtime, { access, request: { params }, record }: Attempt): Promise<Reply> {
  const tool = (await loadBuiltIns()).tools.get(String(params.name));
  if (tool === undefined) throw new Error("A built-in tool was found, and then was not.");
  const actor = { ...access, member: { ...access.member, keyId: access.keyId } };
  return record.replied({ result: await tool.run(runtime, actor, params.arguments ?? {}) });
}
