import { healthIntervalSeconds } from "../platform/cadence.ts";
import type { Env, Runtime } from "../platform/env.ts";
import { MINUTE_MS } from "../platform/time.ts";
import { askRunner, type ProcessReport, RunnerError, SHARED_INSTANCE } from "../runner/index.ts";
import { checkIntervalMs } from "../servers/index.ts";
import { check, type Subject } from "./check.ts";
import type { History } from "./history.ts";
import { isKnownDown, latestOutages, openOutage, recordDown, recordUp } from "./incidents.ts";
import { needOf, type Situation } from "./need.ts";
import { readSubject } from "./subject.ts";

/** Why a check comes before its time. A `failure` is no news of a server that is known to be down. */
export type Prompt = "failure" | "doubt";

/** What one round leaves to the next. */
export type Carried = {
  lastLoginId?: string;
  /** A failed check that has yet to be confirmed. */
  suspicion?: { since: number; connectionVersion: number };
  /** Of a process that was still starting. */
  hold?: string;
  /** A prompted check met a test or a reinstall, and has to follow it. */
  isPutOff?: boolean;
  isDown?: boolean;
};

type Occasion = Carried & { serverId: string; prompt: Prompt | undefined; goodCallAt: number };

const LONGEST_CONFIRM_MS = 15_000;
/** An older one was interrupted, and says nothing of the server now. */
const SUSPICION_LASTS_MS = 10 * MINUTE_MS;
const RUNNER_ANSWERS_MS = 10_000;

export function confirmAfterMs(env: Env): number {
  return Math.min(LONGEST_CONFIRM_MS, (healthIntervalSeconds(env) * 1000) / 2);
}

/** Whether another round is due soon. */
export function isUnfinished({ suspicion, hold, isPutOff }: Carried): boolean {
  return Boolean(suspicion || hold || isPutOff);
}

/** Checks the server if there is need, and records what follows. */
export async function runRound(runtime: Runtime, history: History, occasion: Occasion): Promise<Carried> {
  const { env } = runtime;
  const { serverId, prompt, lastLoginId, hold = crypto.randomUUID() } = occasion;
  const [found, outages] = await Promise.all([readSubject(env, serverId, lastLoginId), latestOutages(env, serverId)]);
  if (found === undefined) return { lastLoginId };
  if (found === "being_tested") return { lastLoginId, isDown: occasion.isDown, isPutOff: prompt !== undefined };
  const subject = { ...found, hold };
  const { server } = subject;
  const watched = { server, outages };
  const unchanged = { lastLoginId, isDown: isKnownDown(watched) };
  if (prompt === "failure" && unchanged.isDown) return unchanged;

  const startedAt = Date.now();
  const intervalMs = checkIntervalMs(env, server);
  const need = needOf({
    intervalMs,
    isPrompted: prompt !== undefined,
    isHealthy: server.testStatus === "connected",
    hasOpenIncident: openOutage(watched) !== undefined,
    sinceListingMs: startedAt - (server.lastTestedAt?.getTime() ?? 0),
    sinceGoodCallMs: startedAt - occasion.goodCallAt,
    process: server.type === "stdio" ? await processOf(env, subject) : undefined,
  });
  if (need === "skip") return unchanged;

  const finding = need === "saved" ? ({ verdict: "up", durationMs: null } as const) : await check(runtime, subject);
  const next = need === "saved" ? unchanged : { ...unchanged, lastLoginId: subject.login?.id };
  const { suspicion } = occasion;
  if (finding.verdict === "unknown") return next;
  if (finding.verdict === "starting") return { ...unchanged, suspicion, hold };
  if (finding.verdict === "up") {
    await recordUp(env, watched);
    history.add({ isUp: true, durationMs: finding.durationMs }, Date.now(), intervalMs);
    return { ...next, isDown: false };
  }

  const { connectionVersion } = server;
  const isConfirmed =
    suspicion?.connectionVersion === connectionVersion && startedAt - suspicion.since < SUSPICION_LASTS_MS;
  if (!isConfirmed && !unchanged.isDown) return { ...next, suspicion: { since: startedAt, connectionVersion } };
  await recordDown(env, watched, finding.failure, isConfirmed ? suspicion.since : startedAt);
  history.add({ isUp: false, durationMs: null }, Date.now(), intervalMs);
  return { ...next, isDown: true };
}

/** If the runner does not answer, the check finds out why. */
async function processOf(env: Env, { server, login, inOperatorOrganization }: Subject): Promise<Situation["process"]> {
  const tenant = { organizationId: server.organizationId, inOperatorOrganization };
  const path = `/servers/${server.id}?instance=${login?.id ?? SHARED_INSTANCE}`;
  try {
    const signal = AbortSignal.timeout(RUNNER_ANSWERS_MS);
    const { state, openCalls } = await askRunner<ProcessReport>(env, tenant, path, { wake: false, signal });
    if (state === "running") return openCalls > 0 ? "busy" : "other";
    return state === "stopped" || server.testStatus === "failed" ? "idle" : "other";
  } catch (error) {
    if (error instanceof RunnerError) return "other";
    throw error;
  }
}
