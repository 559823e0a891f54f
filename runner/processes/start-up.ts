import { limits } from "../../workers/platform/limits.ts";
import { unlessAborted, waitAtMost } from "../../workers/platform/patience.ts";
import { mask } from "../../workers/platform/quoting.ts";
import type { Greeting, Launch, Started, StartRequest } from "../../workers/runner/protocol.ts";
import type { Host } from "../host/host.ts";
import type { Job } from "../host/sandbox.ts";
import type { Installs } from "../installs/installs.ts";
import { recipeFor } from "../installs/recipes.ts";
import { Refused } from "../refusal.ts";
import { greet, type Handshake } from "./greeting.ts";
import { adviceFor, jobFor } from "./job.ts";
import type { Listeners } from "./listeners.ts";
import type { Log } from "./log.ts";
import { Session } from "./session.ts";

/** What a slot needs of the runner around it. */
export type Place = {
  serverId: string;
  host: Host;
  installs: Installs;
  listeners: Listeners;
  /** Claims one of the limited number of processes, or throws. Returns the way to give it back. */
  takeRoom(): Promise<() => void>;
  /** Makes a process reachable by its id, until it ends. */
  admit(session: Session): void;
};

export type Progress = { state: "installing" | "starting"; step: string; installKey?: string };
export type Running = { session: Session; started: Started };

type Context = { log: Log; progress: Progress; signal: AbortSignal };

/** Installs what is missing, starts the process and greets it. On failure nothing is left running. */
export async function bringUp(
  place: Place,
  request: StartRequest,
  context: Context,
): Promise<Running | { started: Started }> {
  const { serverId, host, installs } = place;
  const { launch, greeting, materials } = request;
  const { progress, signal } = context;
  const recipe = recipeFor(launch);
  progress.installKey = recipe?.key;
  const onStep = (step: string): void => void Object.assign(progress, { state: "installing", step });
  const ready = recipe && (await installs.ensure(serverId, recipe, { materials, onStep, signal }));
  const install = ready && { key: ready.key, hasLock: ready.lock !== null };
  if (request.installOnly) return { started: { processId: null, handshake: null, install } };

  Object.assign(progress, { state: "starting", step: "Starting the process" });
  const leaveRoom = await place.takeRoom();
  try {
    const job = await jobFor(host, serverId, launch, ready);
    const up = await spawnAndGreet(place, launch, job, greeting, context).catch((error) => {
      // Some legacy servers exit at any request but `initialize`.
      if (!(error instanceof Refused && error.code === "exited") || greeting.era !== undefined) throw error;
      return spawnAndGreet(place, launch, job, { ...greeting, era: "legacy" }, context);
    });
    void up.session.child.ended.then(leaveRoom);
    place.admit(up.session);
    // A process that is started anew may have other tools. A test lists them anyway.
    if (request.hold === undefined) place.listeners.noteListChange(`${serverId}/${launch.instance}`, launch.version);
    return { session: up.session, started: { processId: up.session.id, handshake: up.handshake, install } };
  } catch (error) {
    leaveRoom();
    throw error instanceof Refused ? new Refused(error.code, mask(launch.secrets, error.message)) : error;
  }
}

async function spawnAndGreet(
  { serverId, host, listeners }: Place,
  launch: Launch,
  job: Job,
  greeting: Greeting,
  { log, signal }: Context,
): Promise<{ session: Session; handshake: Handshake }> {
  signal.throwIfAborted();
  const { secrets, version } = launch;
  const name = `${serverId}/${launch.instance}`;
  const child = host.start(job);
  log.add("runner", "Starting the process.");
  log.follow(child.stderr, "stderr", secrets);
  const session = new Session(child, {
    onNoise: (line) => log.add("stdout", line, secrets),
    onListChange: () => listeners.noteListChange(name, version),
    onAside: (json, memberId) => listeners.tell(name, memberId, json),
  });

  const exiting = child.ended.then(({ words }): never => {
    const advice = adviceFor(host, launch, job);
    throw new Refused("exited", `The server's process ${words} before its handshake. ${log.lastWords()}${advice}`);
  });
  const shaking = unlessAborted(signal, Promise.race([greet(session, greeting, secrets), exiting]));
  try {
    if (await waitAtMost(limits.startSeconds * 1000, shaking)) return { session, handshake: await shaking };
    const cause = `The server's process did not answer the MCP handshake within ${limits.startSeconds} s.`;
    throw new Refused("timed_out", `${cause} Check that it speaks MCP on standard input. ${log.lastWords()}`);
  } catch (error) {
    await child.stop();
    throw error;
  }
}
