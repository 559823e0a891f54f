import { type Access, decideFor, type KnownServer } from "../access/index.ts";
import { findOwn, loadCatalog } from "../catalog/index.ts";
import type { Runtime } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { type Caller, cancelled, ErrorCode, errorReply } from "../upstream/index.ts";
import { callServer } from "./call.ts";
import { standInFor } from "./login-tool.ts";
import type { ToolRunOutcome } from "./schemas.ts";

const DENIALS = {
  not_shared: "The server is not shared with you.",
  server_disabled: "The server is switched off.",
  tool_disabled: "The tool is switched off.",
  held: "The tool is new or has changed, and waits for the server's owner or an admin to accept it.",
  withheld: "The tool is withheld. The server's page says why.",
};

/** The dashboard's tool runner: the gateway's path, for a caller who hears nothing but the result. */
export async function runTool(
  runtime: Runtime,
  access: Access,
  server: KnownServer,
  run: { name: string; arguments: unknown; signal: AbortSignal },
): Promise<ToolRunOutcome> {
  const tool =
    findOwn(await loadCatalog(runtime.env, server), "tools", run.name) ?? standInFor(server, "tools", run.name);
  if (tool === undefined) throw new ApiError(404, "not_found", "name: the server has no such tool.", "name");
  const decision = decideFor(access.member, server, "tools", tool);
  if (decision.verdict === "deny") throw new ApiError(403, decision.reason, DENIALS[decision.reason]);

  const caller: Caller = {
    abilities: [],
    logLevel: undefined,
    controller: new AbortController(),
    notify: () => undefined,
    ask: async () => errorReply(ErrorCode.methodNotFound, "The tool runner cannot answer questions."),
  };
  run.signal.addEventListener("abort", () => caller.controller.abort(cancelled()));
  const params = { name: tool.name, arguments: run.arguments ?? {} };
  const request = { method: "tools/call", params, mirrored: tool.mirrored };
  const startedAt = Date.now();
  const calling = callServer(runtime, { access, server, request, caller, era: "legacy" });
  // So that the server still hears of the cancellation once the caller has gone.
  runtime.waitUntil(calling.catch(() => undefined));
  const { result, error } = await calling;
  const durationMs = Date.now() - startedAt;
  return error ? { durationMs, error: `${error.message} (code ${error.code})` } : { durationMs, result };
}
