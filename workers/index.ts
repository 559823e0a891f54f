import { getPath } from "hono/utils/url";
import { accountHooks } from "./accounts/index.ts";
import { agentHooks, listAgentRefs } from "./agents/index.ts";
import { callHooks, loadBuiltIns } from "./calls/index.ts";
import { connectHooks, recordListing } from "./connect/index.ts";
import { wakeExecution, wakeExecutionsOf } from "./executions/index.ts";
import { isMcpPath, serveMcp } from "./gateway/index.ts";
import { reportCall, reportDoubt, reportTest } from "./health/index.ts";
import { type Env, runtimeOf } from "./platform/env.ts";
import { errorResponse } from "./platform/errors.ts";
import { withRequestId } from "./platform/log.ts";
import { misconfiguration } from "./platform/readiness.ts";
import { upstreamHooks } from "./upstream/index.ts";

export { ActivityLog } from "./activity/index.ts";
export { CallRelay } from "./calls/index.ts";
export { ServerStartup } from "./connect/index.ts";
export { TokenVault } from "./credentials/index.ts";
export { Execution } from "./executions/index.ts";
export { HealthMonitor } from "./health/index.ts";
export { Resealer } from "./lifecycle/index.ts";
export { WebhookSender } from "./notifications/index.ts";
export { LiveUpdates } from "./platform/live-updates.ts";
export { Runner } from "./runner/index.ts";
export { UpstreamSession } from "./upstream/index.ts";

accountHooks.listAgents = listAgentRefs;
agentHooks.listBuiltInTools = async () => [...(await loadBuiltIns()).tools.keys()];
upstreamHooks.onListing = recordListing;
callHooks.onOutcome = reportCall;
callHooks.loadBuiltInTools = async () => (await import("./built-in/index.ts")).builtInTools;
callHooks.onVerdict = wakeExecution;
connectHooks.onLogin = wakeExecutionsOf;
connectHooks.onStatusChange = reportTest;
connectHooks.onDoubt = reportDoubt;

// The API and the chores are loaded on first use, so that an isolate which only serves MCP never compiles them.
export default {
  fetch(request: Request, env: Env, executionCtx: ExecutionContext): Promise<Response> {
    return withRequestId(async (requestId) => {
      const refusal = misconfiguration(env);
      if (refusal) return errorResponse(refusal);
      const pathname = getPath(request);
      const response = isMcpPath(pathname)
        ? await serveMcp(runtimeOf({ env, executionCtx }), request, pathname)
        : await (await import("./api.ts")).app.fetch(request, env, executionCtx);
      response.headers.set("x-request-id", requestId);
      return response;
    });
  },

  scheduled(_controller: ScheduledController, env: Env): Promise<void> {
    return withRequestId(async () => {
      if (misconfiguration(env)) return;
      await (await import("./chores.ts")).doChores(env);
    });
  },
} satisfies ExportedHandler<Env>;
