import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "../../workers/platform/digest.ts";
import type { ProcessReport, Started, StartRequest } from "../../workers/runner/protocol.ts";
import { NeedsMaterials } from "../installs/installs.ts";
import { Refused, refusalOf } from "../refusal.ts";
import { BackOff } from "./back-off.ts";
import { Log } from "./log.ts";
import type { Session } from "./session.ts";
import { bringUp, type Place, type Progress, type Running } from "./start-up.ts";

type Attempt = Progress & { outcome: Promise<Started>; stop: AbortController };

export const OUTDATED = new Refused("outdated", "The server's settings changed just now. Try again.");

/** The place of one process: a server's shared one, or a member's own. It starts, restarts and stops what is in it. */
export class Slot {
  readonly log = new Log();
  readonly #place: Place;
  readonly #holds = new Set<string>();
  /** With those that are finishing their last calls. */
  readonly #processes = new Set<Running>();
  #version = 0;
  #fingerprint = "";
  #backOff = new BackOff();
  #attempt: Attempt | undefined;
  #running: Running | undefined;
  #vacating: Promise<unknown> | undefined;
  #isUsed = false;
  #since = Date.now();

  constructor(place: Place) {
    this.#place = place;
  }

  get step(): string | null {
    return this.#attempt?.step ?? null;
  }

  get state(): Pick<ProcessReport, "state" | "since" | "openCalls"> {
    const resting = this.#backOff.failure ? "backing_off" : "stopped";
    return {
      state: this.#attempt?.state ?? (this.#running ? "running" : resting),
      since: new Date(this.#since).toISOString(),
      openCalls: this.session?.openCalls ?? 0,
    };
  }

  /** Of what it runs or is about to. */
  get version(): number | undefined {
    return this.#running || this.#attempt ? this.#version : undefined;
  }

  get session(): Session | undefined {
    return this.#running?.session;
  }

  get isHeld(): boolean {
    return this.#holds.size > 0;
  }

  get installKeys(): (string | undefined)[] {
    return [this.#attempt?.installKey, ...[...this.#processes].map(({ started }) => started.install?.key)];
  }

  async start(request: StartRequest): Promise<Started> {
    const { launch, hold } = request;
    const fingerprint = digest(JSON.stringify(launch));
    if (fingerprint !== this.#fingerprint) {
      void this.vacate();
      this.#fingerprint = fingerprint;
      this.#backOff = new BackOff();
    }
    this.#version = launch.version;
    if (hold === undefined) this.#isUsed = true;
    else if (!this.#holds.has(hold)) {
      this.#holds.add(hold);
      this.#backOff.forgive();
    }

    if (this.#running) {
      if (!request.isCheck) this.#running.session.usedAt = Date.now();
      return this.#running.started;
    }
    if (this.#attempt) {
      return this.#attempt.outcome.catch((error) => {
        // That one was begun by a caller who lacked what this one has brought.
        if (error instanceof NeedsMaterials && request.materials) return this.start(request);
        throw error;
      });
    }
    // A test that comes back hears how the start that it was waiting for has ended, however long ago.
    this.#backOff.refuseIfDue(hold !== undefined);
    return this.#begin(request, 0);
  }

  /** A process that has not answered its test is replaced, even if it is in use. */
  async release(hold: string, isMute: boolean): Promise<void> {
    if (!this.#holds.delete(hold)) return;
    if (!this.isHeld && !this.#isUsed) await this.vacate();
    else if (isMute) void this.vacate();
  }

  /** Gives up a start, and stops the process once its open calls have ended. */
  vacate(): Promise<unknown> {
    const { session } = this;
    const attempt = this.#attempt;
    attempt?.stop.abort(OUTDATED);
    [this.#attempt, this.#running, this.#isUsed, this.#since] = [undefined, undefined, false, Date.now()];
    this.#holds.clear();
    const ending = Promise.allSettled([attempt?.outcome, session?.retire()]);
    // The next process may need its port or its lock, but is not kept waiting for a long call.
    if (session?.isIdle ?? true) this.#vacating = Promise.all([this.#vacating, ending]).then(() => undefined);
    return ending;
  }

  /** Stops everything at once, open calls or not. */
  async close(): Promise<void> {
    await Promise.all([
      this.vacate(),
      this.#vacating,
      ...[...this.#processes].map(({ session }) => session.child.stop()),
    ]);
  }

  #begin(request: StartRequest, delayMs: number): Promise<Started> {
    const outcome = Promise.withResolvers<Started>();
    const stop = new AbortController();
    const step = delayMs > 0 ? "Waiting to restart after a crash" : "Starting";
    const attempt: Attempt = { state: "starting", step, outcome: outcome.promise, stop };
    [this.#attempt, this.#since] = [attempt, Date.now()];
    this.#try(request, attempt, delayMs).then(outcome.resolve, outcome.reject);
    outcome.promise.catch(() => undefined);
    return outcome.promise;
  }

  async #try(request: StartRequest, attempt: Attempt, delayMs: number): Promise<Started> {
    const { signal } = attempt.stop;
    try {
      await Promise.all([this.#vacating, sleep(delayMs, undefined, { signal })]);
      const up = await bringUp(this.#place, request, { log: this.log, progress: attempt, signal });
      if (!("session" in up)) return up.started;
      if (signal.aborted) await up.session.child.stop();
      signal.throwIfAborted();
      this.#adopt(up, request);
      return up.started;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof NeedsMaterials) throw error;
      const { code, message } = refusalOf(error);
      this.#isUsed = false;
      throw this.#backOff.noteFailedStart(new Refused(code, message));
    } finally {
      if (this.#attempt === attempt) [this.#attempt, this.#since] = [undefined, Date.now()];
    }
  }

  #adopt(running: Running, request: StartRequest): void {
    const { child } = running.session;
    const startedAt = Date.now();
    this.#running = running;
    this.#processes.add(running);
    this.#backOff.noteStart();
    void child.ended.then(({ words }) => {
      this.#processes.delete(running);
      this.log.add("runner", `The process ${words}.`);
    });
    void child.exited.then(() => {
      if (this.#running !== running) return;
      [this.#running, this.#vacating, this.#since] = [undefined, child.ended, Date.now()];
      const delayMs = this.#backOff.noteCrash(Date.now() - startedAt);
      // One that nobody has called since its last restart waits for the next call, and so can become idle.
      if (delayMs === undefined || !running.session.hasServed) return;
      const greeting = { ...request.greeting, era: running.started.handshake?.era };
      void this.#begin({ ...request, greeting, hold: undefined, materials: undefined }, delayMs);
    });
  }
}
