import { flushLeftovers, sweepOverdueLogs } from "./activity/index.ts";
import { pruneApprovals } from "./calls/index.ts";
import { pruneClients } from "./clients/index.ts";
import { tidyOperatorsRunner, wakeDueStartups } from "./connect/index.ts";
import { tendLogins } from "./credentials/index.ts";
import { deleteExpiredExecutions, wakeDueExecutions } from "./executions/index.ts";
import { tidyIncidents, wakeDueMonitors } from "./health/index.ts";
import { pruneAuditEvents } from "./lifecycle/index.ts";
import { noticeExpiringKeys, pruneNotifications, wakeLateSenders } from "./notifications/index.ts";
import type { Env } from "./platform/env.ts";
import { logFault } from "./platform/errors.ts";
import { sweepBundles, sweepWorkspaces } from "./repositories/index.ts";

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

export async function doChores(env: Env): Promise<void> {
  // In turn, since the chores share one invocation's six connections.
  for (const [during, chore] of Object.entries(CHORES)) await chore(env).catch((error) => logFault(during, error));
}
