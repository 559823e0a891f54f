import { getPath } from "hono/utils/url";
import { accountHooks } from "./accounts/index.ts";
import { flushLeftovers, sweepOverdueLogs } from "./activity/index.ts";
import { listAgentRefs } from "./agents/index.ts";
import { callHooks, pruneApprovals } from "./calls/index.ts";
import { pruneClients } from "./clients/index.ts";
import { connectHooks, recordListing, tidyOperatorsRunner, wakeDueStartups } from "./connect/index.ts";
import { tendLogins } from "./credentials/index.ts";
import { deleteExpiredExecutions, wakeDueExecutions, wakeExecution, wakeExecutionsOf } from "./executions/index.ts";
import { isMcpPath, serveMcp } from "./gateway/index.ts";
import { reportCall, reportDoubt, reportTest, tidyIncidents, wakeDueMonitors } from "./health/index.ts";
import { pruneAuditEvents } from "./lifecycle/index.ts";
import { noticeExpiringKeys, pruneNotifications, wakeLateSenders } from "./notifications/index.ts";
import { type Env, runtimeOf } from "./platform/env.ts";
import { errorResponse, logFault } from "./platform/errors.ts";
import { withRequestId } from "./platform/log.ts";
import { misconfiguration } from "./platform/readiness.ts";
import { sweepBundles, sweepWorkspaces } from "./repositories/index.ts";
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
upstreamHooks.onListing = recordListing;
callHooks.onOutcome = reportCall;
callHooks.loadBuiltInTools = async () => (await import("./built-in/index.ts")).builtInTools;
callHooks.onVerdict = wakeExecution;
connectHooks.onLogin = wakeExecutionsOf;
connectHooks.onStatusChange = reportTest;
connectHooks.onDoubt = reportDoubt;

/** Ticks may be missed, doubled or overlap, and every chore allows for that. */
const CHORES: Record<string, (env: Env) => Promise<unknown>> = {
  "waking executions": wakeDueExecutions,
  "waking monitors": wakeDueMonitors,
  "tidying incidents": tidyIncidents,
  "waking startups": wakeDueStartups,
  "tending logins": tendLogins,
  "waking webhooks": wakeLateSenders,
  "noticing expiring keys": noticeExpiringKeys,
  "pruning notifications": pruneNotifications,
  "pruning approvals": pruneApprovals,
  "deleting executions": deleteExpiredExecutions,
  "pruning clients": pruneClients,
  "tidying the runner": tidyOperatorsRunner,
  "sweeping bundles": sweepBundles,
  "sweeping workspaces": sweepWorkspaces,
  "pruning audit events": pruneAuditEvents,
  "storing leftover calls": flushLeftovers,
  "sweeping call logs": sweepOverdueLogs,
};

export default {
  fetch(request: Request, env: Env, executionCtx: ExecutionContext): Promise<Response> {
    return withRequestId(async (requestId) => {
      const refusal = misconfiguration(env);
      if (refusal) return errorResponse(refusal);
      const pathname = getPath(request);
      // The API is loaded on first use, so that an isolate which only serves MCP never builds its schemas.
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
      // In turn, since the chores share one invocation's six connections.
      for (const [during, chore] of Object.entries(CHORES)) await chore(env).catch((error) => logFault(during, error));
    });
  },
} satisfies ExportedHandler<Env>;
