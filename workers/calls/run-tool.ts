import { type Access, allServers, approvesOwnCalls, type Decision, decideFor, EXPLANATIONS } from "../access/index.ts";
import { findOwn, loadCatalog } from "../catalog/index.ts";
import type { Runtime } from "../platform/env.ts";
import { ApiError, notFound } from "../platform/errors.ts";
import { canSee } from "../servers/index.ts";
import { attemptCall } from "./attempt.ts";
import { standInFor } from "./login-tool.ts";
import { CallRecord } from "./record.ts";
import type { ToolRunOutcome } from "./schemas.ts";
import { unattendedCaller } from "./unattended.ts";

const ALLOWED: Decision = { verdict: "allow", reason: "permitted" };

type Run = { serverId: string; name: string; arguments: unknown; requestBytes: number; signal: AbortSignal };

/** The dashboard's tool runner: the gateway's path, for a caller who hears nothing but the result. */
export function runTool(runtime: Runtime, access: Access, run: Run): Promise<ToolRunOutcome> {
  const request = { method: "tools/call", params: { arguments: run.arguments } };
  const record = new CallRecord(runtime, access, request, run.requestBytes);
  const running = decideAndCall(runtime, access, run, record);
  // Once the caller has gone, the server still has to hear of the cancellation, and the log of the call.
  runtime.waitUntil(
    running.then(
      (outcome) => record.close(Buffer.byteLength(JSON.stringify(outcome))),
      () => {
        record.broke("internal");
        record.close(0);
      },
    ),
  );
  return running;
}

async function decideAndCall(runtime: Runtime, access: Access, run: Run, record: CallRecord): Promise<ToolRunOutcome> {
  const server = allServers(access).find(({ id }) => id === run.serverId);
  if (server === undefined || !canSee(access.member, server.row)) {
    record.deny({
      reason: server ? "not_shared" : "unknown",
      server,
      asked: { toolName: run.name },
      isConcealed: true,
    });
    throw notFound("server");
  }
  const own = findOwn(await loadCatalog(runtime.env, server), "tools", run.name);
  const tool = own ?? standInFor(server, "tools", run.name);
  const asked = { serverName: server.name, toolName: own?.name ?? run.name };
  if (tool === undefined) {
    record.deny({ reason: "unknown", server, asked, isConcealed: false });
    throw new ApiError(404, "not_found", "name: the server has no such tool.", "name");
  }
  const decision = decideFor(access, server, "tools", tool);
  const { verdict, reason } = decision;
  if (verdict === "deny") {
    record.deny({ reason, server, asked, isConcealed: false });
    throw new ApiError(403, reason, EXPLANATIONS[reason]);
  }
  // Running a tool by hand is the member's own approval. A program with their key is not the member.
  const { keyId } = access.member;
  const isApproved = verdict === "ask" && keyId === undefined && approvesOwnCalls(access.member, server);
  record.allow(server, asked.toolName, isApproved ? "by_hand" : reason);

  const caller = unattendedCaller(run.signal);
  const params = { name: tool.name, arguments: run.arguments ?? {} };
  const request = { method: "tools/call", params, mirrored: tool.mirrored };
  const startedAt = Date.now();
  const reply = await attemptCall(runtime, {
    ...{ source: server, entry: tool, request, caller, record },
    access: { ...access, keyId },
    era: "legacy",
    decision: isApproved ? ALLOWED : decision,
    waiting: { seconds: 0, hasLeft: () => run.signal.aborted },
  });
  if ("awaitedId" in reply) throw new Error("A call that does not wait has waited.");
  const { result, error } = reply;
  const durationMs = Date.now() - startedAt;
  return error ? { durationMs, error: `${error.message} (code ${error.code})` } : { durationMs, result };
}
