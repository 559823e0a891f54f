// What the rest of Patchbay finds out about a server, passed on to its monitor.
import { LRUCache } from "lru-cache";
import { concernsOneMember } from "../connect/index.ts";
import type { Env, Runtime } from "../platform/env.ts";
import { logFault } from "../platform/errors.ts";
import { nudge } from "../platform/live-updates.ts";
import { checkIntervalMs } from "../servers/index.ts";
import type { ServerRow } from "../servers/tables.ts";
import { hasCode, type UpstreamFailure } from "../upstream/index.ts";
import { latestOutages, openOutage } from "./incidents.ts";
import { monitorOf } from "./monitor.ts";
import { confirmAfterMs } from "./round.ts";

const REPORTS_PER_INTERVAL = 5;

/** Until when this isolate reports no more good calls, and no more failed ones, by server. */
const quiet = new LRUCache<string, { good: number; failed: number }>({ max: 10_000 });

/** All but a few calls an interval end here at once. */
export function reportCall({ env, waitUntil }: Runtime, server: ServerRow, failure?: UpstreamFailure): void {
  const now = Date.now();
  const until = quiet.get(server.id) ?? { good: 0, failed: 0 };
  if (now < (failure ? until.failed : until.good)) return;
  if (failure && (concernsOneMember(server, failure) || hasCode(failure, "cancelled", "starting", "outdated"))) return;

  const pause = failure
    ? { failed: now + confirmAfterMs(env) }
    : { good: now + checkIntervalMs(env, server) / REPORTS_PER_INTERVAL };
  // The first good call after a failed one is news.
  quiet.set(server.id, { good: 0, failed: until.failed, ...pause });
  const monitor = monitorOf(env, server.id);
  waitUntil((failure ? monitor.prompt(server.id, "failure") : monitor.noteGoodCall(server.id)).catch(logLoss));
}

/** Only the monitor opens and ends incidents, so a person's test that calls for either has it look. */
export async function reportTest(env: Env, server: ServerRow, passed: boolean): Promise<void> {
  await nudge(env, server.organizationId, "servers");
  const isNews = passed ? openOutage({ outages: await latestOutages(env, server.id) }) : server.serverInfo;
  if (isNews)
    await monitorOf(env, server.id)
      .prompt(server.id, passed ? "doubt" : "failure")
      .catch(logLoss);
}

export async function reportDoubt(env: Env, serverId: string, loginId: string): Promise<void> {
  await monitorOf(env, serverId).prompt(serverId, "doubt", loginId).catch(logLoss);
}

/** The next scheduled check finds out the same. */
function logLoss(error: unknown): void {
  logFault("reporting to a monitor", error);
}
