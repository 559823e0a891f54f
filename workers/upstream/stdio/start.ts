import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import {
  askRunner,
  RunnerError,
  runnerFetch,
  type StartEvent,
  type Started,
  type StartRequest,
} from "../../runner/index.ts";
import type { StdioConnection } from "../connection.ts";
import { withDeadline } from "../deadline.ts";
import { EventReader } from "../events.ts";
import { hasCode, UpstreamFailure } from "../failures.ts";
import { INITIALIZE_PARAMS, legacyOverview, modernOverview, type Overview } from "../handshake.ts";
import { upstreamHooks } from "../hooks.ts";
import { type Listing, readListing } from "../listing.ts";
import { modernMeta } from "../wire.ts";
import { keepLock, materialsFor } from "./install-materials.ts";
import { asFailure, failureOf, StdioWire } from "./wire.ts";

export type Patience = Pick<StartRequest, "waitSeconds" | "hold"> & {
  signal?: AbortSignal;
  onProgress?(step: string): void;
};

export type OpenProcess = { id: string; wire: StdioWire; overview: Overview };

/** Time for a container to wake, beyond the wait that the runner itself keeps to. */
const SLACK_SECONDS = 10;
/** The second brings the materials of an install, if the runner asks for them. */
const MOST_ROUNDS = 2;

/** Has the runner start the process, unless it is running. A start that outlasts the wait fails as `starting`, and goes on. */
export async function startProcess(env: Env, connection: StdioConnection, patience: Patience): Promise<OpenProcess> {
  const { processId: id, handshake } = await start(env, connection, patience, false);
  if (id === null || handshake === null) throw new UpstreamFailure("cannot_start", "The runner started no process.");
  const { era, result } = handshake;
  const overview = era === "modern" ? modernOverview(result) : legacyOverview(connection, result);
  return { id, overview, wire: new StdioWire(env, connection, { id, era }) };
}

/** Stores what the process offers now as its catalog. */
export async function startAndList(env: Env, connection: StdioConnection, patience: Patience): Promise<void> {
  const listing = await readListing(await startProcess(env, connection, patience), connection);
  await upstreamHooks.onListing?.(env, connection, listing);
}

export async function installOnly(env: Env, connection: StdioConnection, patience: Patience): Promise<void> {
  await start(env, connection, patience, true);
}

/** Starts, lists and stops again, unless the process is in use. A further try with the same `hold` goes on waiting. */
export async function inspectProcess(
  env: Env,
  connection: StdioConnection,
  patience: Patience & { hold: string },
): Promise<Listing> {
  const release = (isMute = false): Promise<unknown> =>
    askRunner(env, connection, `/servers/${connection.serverId}/holds/${patience.hold}?mute=${isMute}`, {
      method: "DELETE",
      wake: false,
    }).catch(() => undefined);
  const listing = await startProcess(env, connection, patience)
    .then((process) => readListing(process, connection))
    .catch(async (error) => {
      if (!hasCode(error, "starting")) await release(hasCode(error, "timed_out"));
      throw error;
    });
  await release();
  return listing;
}

async function start(env: Env, connection: StdioConnection, patience: Patience, only: boolean): Promise<Started> {
  const { hold, waitSeconds } = patience;
  // A test finds out the era afresh.
  const era = hold === undefined ? connection.era : undefined;
  const greeting = { discover: { _meta: modernMeta([]) }, initialize: INITIALIZE_PARAMS, era };
  const { launch, isCheck } = connection;
  const request: StartRequest = { launch, greeting, waitSeconds, hold, isCheck, installOnly: only };
  const until = Date.now() + waitSeconds * 1000;
  try {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const last = await follow(env, connection, request, patience);
      if (last.event === "failure") throw failureOf(last);
      if (last.event === "waiting") throw stillStarting(last.step);
      if (last.event === "started") {
        if (last.install?.hasLock) await keepLock(env, connection, last.install.key);
        return last;
      }
      request.materials = await materialsFor(env, connection, last.installKey);
      request.waitSeconds = Math.max(1, (until - Date.now()) / 1000);
    }
    throw stillStarting("Installing");
  } catch (error) {
    if (error instanceof ApiError && !(error instanceof RunnerError)) {
      throw new UpstreamFailure("install_failed", error.message);
    }
    const failure = patience.signal?.aborted ? patience.signal.reason : asFailure(error);
    // Whatever became of the start, no request has reached the server.
    throw failure instanceof UpstreamFailure ? new UpstreamFailure(failure.code, failure.message) : failure;
  }
}

function follow(
  env: Env,
  connection: StdioConnection,
  request: StartRequest,
  patience: Patience,
): Promise<Exclude<StartEvent, { event: "progress" }>> {
  return withDeadline(request.waitSeconds + SLACK_SECONDS, async (deadline) => {
    const signal = patience.signal ? AbortSignal.any([deadline, patience.signal]) : deadline;
    const init = { method: "POST", body: JSON.stringify(request), signal } as const;
    const events = new EventReader(await runnerFetch(env, connection, `/servers/${connection.serverId}/start`, init));
    try {
      for (;;) {
        const next = await events.next().catch(() => undefined);
        if (next === undefined) throw new UpstreamFailure("runner_unavailable", "The runner went away. Try again.");
        const event = JSON.parse(next.data) as StartEvent;
        if (event.event !== "progress") return event;
        patience.onProgress?.(event.step);
      }
    } finally {
      events.close();
    }
  });
}

function stillStarting(step: string): UpstreamFailure {
  return new UpstreamFailure("starting", `The server is still starting (${step}). Try again in a minute.`);
}
