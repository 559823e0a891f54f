import {
  type Access,
  BUILT_IN,
  type Decision,
  decideFor,
  EXPLANATIONS,
  isKnownServer,
  type ToolSource,
} from "../../access/index.ts";
import {
  attemptCall,
  CallRecord,
  describeUnknown,
  lacksLogin,
  loadBuiltIns,
  loadToolbox,
  lookUpQualified,
  unattendedCaller,
} from "../../calls/index.ts";
import { type Entry, splitName } from "../../catalog/index.ts";
import { loginLink } from "../../credentials/index.ts";
import { isObject, type JsonObject, tryParseJson } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import type { Wait } from "../schemas.ts";
import { endWaits } from "../waits.ts";
import { type Next, Pause } from "../work.ts";
import { CONVERSATION, type OpenCall, UNKNOWN_OUTCOME } from "./conversation.ts";
import { type Result, textOfReply } from "./results.ts";
import { type AgentWork, accessOfCall } from "./run-access.ts";
import { searchAndLoad, TOOL_SEARCH } from "./tool-search.ts";

type Paused = { waitFor: Wait[] } & Pick<OpenCall, "approvalId" | "refusedLoginId">;
type Target = { access: Access; source: ToolSource; entry: Entry; decision: Decision; record: CallRecord };

/** Goes through the turn's calls until one has a result. One that pauses does not hold up the others. */
export async function makeCalls(work: AgentWork, calls: OpenCall[]): Promise<Next> {
  const open = calls.filter(({ result }) => result === undefined);
  const waitFor: Wait[] = [];
  for (const call of open.toSorted((a, b) => Number(a.state === "paused") - Number(b.state === "paused"))) {
    const { callId } = call;
    const startedAt = Date.now();
    const outcome = calls.indexOf(call) < limits.callsPerTurn ? await makeCall(work, { ...call }) : TOO_MANY;
    if ("text" in outcome) {
      work.journal.append({ type: "call.finished", callId, ...outcome, durationMs: Date.now() - startedAt });
      return "step";
    }
    const { approvalId, refusedLoginId } = outcome;
    work.journal.fold(CONVERSATION);
    if (call.state !== "paused" || call.approvalId !== approvalId || call.refusedLoginId !== refusedLoginId) {
      work.journal.append({ type: "call.paused", callId, approvalId, refusedLoginId });
    }
    waitFor.push(...outcome.waitFor);
  }
  return { waitFor };
}

const TOO_MANY: Result = {
  outcome: "error",
  text: `A turn can make ${limits.callsPerTurn} calls. This one did not run.`,
};

async function makeCall(work: AgentWork, call: OpenCall): Promise<Result | Paused> {
  const { runtime } = work;
  if (call.state === "sent") return { outcome: "unknown", text: UNKNOWN_OUTCOME };
  const given = tryParseJson(call.input.trim() || "{}");
  if (!isObject(given)) return { outcome: "error", text: "The arguments are not a JSON object. The tool did not run." };
  if (call.name === TOOL_SEARCH.name) return searchAndLoad(work, given);

  const access = accessOfCall(work, call.callId);
  const request = { method: "tools/call", params: { arguments: given } };
  const record = new CallRecord(runtime, access, request, Buffer.byteLength(call.input));
  const { server: source, entry } = await lookUpQualified(runtime.env, access, "tools", call.name);
  const decision = source && entry && decideFor(access, source, "tools", entry);
  if (source && entry && decision && decision.verdict !== "deny") {
    record.allow(source, entry.name, decision.reason);
    return callTool(work, call, given, { access, source, entry, decision, record });
  }

  const { serverName, rest: toolName = call.name } = splitName(call.name) ?? {};
  const isPlanning = decision?.reason === "plan_mode";
  record.deny({
    reason: decision?.reason ?? "unknown",
    server: source,
    asked: { serverName, toolName },
    isConcealed: !isPlanning,
  });
  record.close(0);
  // What the execution may not use reads as if it did not exist.
  const text = isPlanning
    ? EXPLANATIONS.plan_mode
    : describeUnknown((await loadToolbox(runtime.env, access)).tools, call.name);
  return { outcome: "denied", text };
}

async function callTool(work: AgentWork, call: OpenCall, given: JsonObject, target: Target): Promise<Result | Paused> {
  const { runtime, journal, setup, signal } = work;
  const { source, entry, record } = target;
  const { callId, approvalId, refusedLoginId } = call;
  const loginId = isKnownServer(source) ? source.login?.id : undefined;
  if (lacksLogin(source) || (refusedLoginId !== undefined && refusedLoginId === loginId)) {
    // An approval that no try has spent is withdrawn during this wait, so it is asked for again after the login.
    return { waitFor: [loginWait(work, source)], approvalId: refusedLoginId && approvalId, refusedLoginId };
  }

  const isRepeatable = source === BUILT_IN && (await loadBuiltIns()).tools.get(entry.name)?.isRepeatable;
  const attempt = attemptCall(runtime, {
    ...target,
    request: { method: "tools/call", params: { name: entry.name, arguments: given }, mirrored: entry.mirrored },
    caller: unattendedCaller(signal),
    era: "legacy",
    waiting: { seconds: 0, awaitedId: approvalId, hasLeft: () => signal.aborted },
    beforeSend() {
      signal.throwIfAborted();
      if (!isRepeatable) journal.append({ type: "call.sent", callId });
      endWaits(journal, (wait) =>
        wait.kind === "login"
          ? wait.serverId === source.id
          : wait.kind === "approval" && wait.approvalId === approvalId,
      );
    },
  });
  const reply = await attempt.catch((error) => (error instanceof Pause ? error : Promise.reject(error)));
  if (reply instanceof Pause) return { waitFor: reply.waitFor, approvalId };
  if ("awaitedId" in reply) {
    if (reply.awaitedId !== approvalId) record.close(0);
    const names = { serverName: source.name, toolName: entry.name };
    const wait: Wait = { kind: "approval", executionId: setup.id, approvalId: reply.awaitedId, ...names };
    return { waitFor: [wait], approvalId: reply.awaitedId };
  }

  const { outcome } = record;
  record.close(Buffer.byteLength(JSON.stringify(reply)));
  // The server refused the login, so the tool did not run, and the approval still holds for the next try.
  if (outcome === "needs_login") return { waitFor: [loginWait(work, source)], approvalId, refusedLoginId: loginId };
  const text = await textOfReply(work, callId, entry.wireName, reply);
  return {
    text,
    outcome: outcome === "ok" || outcome === "denied" ? outcome : record.mayHaveRun ? "unknown" : "error",
  };
}

function loginWait({ runtime, setup }: AgentWork, { id: serverId, name: serverName }: ToolSource): Wait {
  return {
    kind: "login",
    executionId: setup.id,
    serverId,
    serverName,
    url: loginLink(runtime.env, serverId, setup.memberId),
  };
}
