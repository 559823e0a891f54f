import { DurableObject } from "cloudflare:workers";
import { type Env, type Runtime, runtimeOf } from "../platform/env.ts";
import { ApiError, logFault } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { withRequestId } from "../platform/log.ts";
import { isStorageFault } from "../platform/storage-faults.ts";
import type { History } from "./agent/conversation.ts";
import { checkAnswer } from "./answers.ts";
import type { contentOf, Report } from "./content.ts";
import { type EventPage, eventPage, streamEvents } from "./event-stream.ts";
import { Journal } from "./journal.ts";
import { PROGRESS } from "./progress.ts";
import { publish } from "./publish.ts";
import type { Input, Wait } from "./schemas.ts";
import type { Setup } from "./setup.ts";
import type { Status } from "./tables.ts";
import { endWaits, setWaits, waitsThatFit } from "./waits.ts";
import { failure, type Next } from "./work.ts";

/** Of Patchbay's own making. */
const FAULTS_IN_A_ROW = 6;
/** Storage that does not answer gets about an hour to come back. */
const STORAGE_FAULTS_IN_A_ROW = 120;
/** More than a turn has attempts, which has words of its own for this. */
const INTERRUPTIONS_IN_A_ROW = limits.modelAttempts + 2;
const INTERRUPTED = "One step was cut off every time that it was taken. It may need more memory than a Worker has.";
const FROM_BACKUP =
  "Patchbay was restored from a backup that was taken before this ended. It may have done more than is shown here, so check before you run it again.";

/**
 * One run of an agent or a workflow. Each alarm takes one step and writes it down, so whichever instance gets the next
 * alarm can go on. While it waits it has no alarm and no timer, and costs nothing.
 * Every isolate loads this class, so what concerns models and workflows is imported on first use.
 */
export class Execution extends DurableObject<Env> {
  #heldSetup: Setup | undefined;
  #journal: Journal | undefined;
  #step: AbortController | undefined;
  /** Something has happened that the step under way may have missed. */
  #isWoken = false;

  /** Does nothing the second time. */
  async start(setup: Setup): Promise<void> {
    if (this.#setup === undefined) {
      // As bytes, since the platform stores a text at two bytes a character once one of them is not Latin-1.
      this.ctx.storage.kv.put("setup", new TextEncoder().encode(JSON.stringify(setup)));
      if (this.env.RESTORED_AT) this.ctx.storage.kv.put("restoredAt", this.env.RESTORED_AT);
    }
    await this.wake();
  }

  async wake(): Promise<void> {
    if (this.#setup === undefined) return;
    this.#isWoken = true;
    if (this.#step === undefined) await this.ctx.storage.setAlarm(Date.now());
  }

  /** False if it had ended already. With `errorMessage` it ends as failed, since its member did not ask for this. */
  async cancel(errorMessage?: string): Promise<boolean> {
    if (this.#setup === undefined || this.#log.hasEnded) return false;
    this.#log.append({ type: "ended", status: errorMessage ? "failed" : "cancelled", errorMessage });
    this.#step?.abort(new Error("The execution was cancelled."));
    await this.wake();
    return true;
  }

  /** Returns why the answer was not taken, since an error's class does not cross from an object. */
  async answer({ node, data }: Input): Promise<Pick<ApiError, "status" | "code" | "message" | "field"> | undefined> {
    const waits = this.#setup === undefined ? [] : this.#log.fold(PROGRESS).waitingFor;
    const isMeant = (wait: Wait): boolean =>
      "node" in wait && wait.node === node && wait.executionId === this.#setup?.id;
    const checked = checkAnswer(waits.find(isMeant), data);
    if (checked instanceof ApiError) {
      return { status: checked.status, code: checked.code, message: checked.message, field: checked.field };
    }
    this.#log.append({ type: "input", node, data: checked });
    endWaits(this.#log, isMeant);
    await this.wake();
    return undefined;
  }

  async read(): Promise<ReturnType<typeof contentOf> | undefined> {
    const content = await import("./content.ts");
    return this.#setup && content.contentOf(this.#setup, this.#log);
  }

  /** With `patienceMs`, once it has ended or needs a person, or that time is over. */
  async report(patienceMs = 0): Promise<Report | undefined> {
    const { reportOf } = await import("./content.ts");
    const until = Date.now() + patienceMs;
    const isBusy = (status: Status): boolean => status === "queued" || status === "running";
    while (this.#setup && isBusy(this.#log.fold(PROGRESS).status) && Date.now() < until) {
      await this.#log.changes(until - Date.now());
    }
    return this.#setup && reportOf(this.#setup, this.#log);
  }

  events(cursor: number): EventPage {
    return this.#setup ? eventPage(this.#log, cursor) : { events: [], isLast: true };
  }

  async history(): Promise<History | undefined> {
    const { CONVERSATION, historyOf } = await import("./agent/conversation.ts");
    return this.#setup && historyOf(this.#log.fold(CONVERSATION));
  }

  override fetch(request: Request): Response {
    if (this.#setup === undefined) return new Response(null, { status: 204 });
    return streamEvents(this.#log, Number(new URL(request.url).pathname.slice(1)));
  }

  /** False while it is still winding down, which includes telling its children and its member. */
  async erase(): Promise<boolean> {
    if ((await this.cancel()) || this.#step !== undefined) return false;
    [this.#heldSetup, this.#journal] = [undefined, undefined];
    await this.ctx.storage.deleteAll();
    return true;
  }

  override alarm(): Promise<void> {
    return withRequestId(async () => {
      const setup = this.#setup;
      if (setup === undefined) return;
      const controller = new AbortController();
      this.#step = controller;
      this.#isWoken = false;
      const runtime = runtimeOf({ env: this.env, executionCtx: this.ctx });
      const wakeAt = await this.#advance(runtime, setup, controller).catch((error) => this.#afterFault(setup, error));
      this.ctx.storage.kv.delete("unfinished");
      this.#step = undefined;
      const alarm = this.#isWoken ? Date.now() : wakeAt;
      if (alarm !== undefined) await this.ctx.storage.setAlarm(alarm);
    });
  }

  get #setup(): Setup | undefined {
    const stored = this.#heldSetup ? undefined : this.ctx.storage.kv.get<Uint8Array>("setup");
    if (stored) this.#heldSetup = JSON.parse(new TextDecoder().decode(stored));
    return this.#heldSetup;
  }

  /** Its journal may then lack steps that were taken after the backup, and going on would take them again. */
  get #isFromBackup(): boolean {
    return Boolean(this.env.RESTORED_AT) && this.ctx.storage.kv.get("restoredAt") !== this.env.RESTORED_AT;
  }

  /** Made on first use, so that asking for an execution that does not exist stores nothing. */
  get #log(): Journal {
    this.#journal ??= new Journal(this.ctx.storage);
    return this.#journal;
  }

  /** Returns when the next step is due, if that is known. */
  async #advance(runtime: Runtime, setup: Setup, controller: AbortController): Promise<number | undefined> {
    const journal = this.#log;
    let next: Next = { waitFor: [] };
    let revision: number | undefined;
    const unfinished = this.ctx.storage.kv.get<number>("unfinished") ?? 0;
    if (!journal.hasEnded && this.#isFromBackup) next = failure(FROM_BACKUP);
    else if (unfinished >= INTERRUPTIONS_IN_A_ROW) next = failure(INTERRUPTED);
    else if (!journal.hasEnded) {
      // Counted beforehand, since a step that takes its isolate down cannot say so. Its first query makes this durable.
      this.ctx.storage.kv.put("unfinished", unfinished + 1);
      if (journal.fold(PROGRESS).status === "queued") setWaits(journal, []);
      const timer = setTimeout(() => controller.abort(new Error("The step took too long.")), limits.stepSeconds * 1000);
      const { takeStep } = await import("./step.ts");
      const stepping = takeStep({ runtime, setup, journal, signal: controller.signal });
      ({ next, revision } = await stepping.finally(() => clearTimeout(timer)));
    }
    const wakeAt = this.#follow(setup, next);
    await publish(this.env, this.ctx.storage, { setup, progress: journal.fold(PROGRESS), wakeAt, revision });
    this.ctx.storage.kv.delete("faults");
    return wakeAt;
  }

  #follow({ id }: Setup, next: Next): number | undefined {
    if (next !== "step" && "end" in next) this.#log.append({ type: "ended", ...next.end });
    if (this.#log.hasEnded) return undefined;
    if (next === "step" || "sleepUntil" in next) {
      setWaits(this.#log, []);
      return next === "step" ? Date.now() : next.sleepUntil;
    }
    // An answer may have come during the step, and its question must not be put again.
    if (this.#isWoken) return Date.now();
    if ("waitFor" in next) setWaits(this.#log, waitsThatFit(id, next.waitFor));
    return undefined;
  }

  #afterFault(setup: Setup, error: unknown): number | undefined {
    // A cancellation has ended it already. A step that ran out of time would only do so again, and be paid for again.
    if (this.#step?.signal.aborted) this.#follow(setup, failure(`One step took longer than ${limits.stepSeconds} s.`));
    else logFault("taking an execution's step", error);
    const faults = (this.ctx.storage.kv.get<number>("faults") ?? 0) + 1;
    this.ctx.storage.kv.put("faults", faults);
    const most = isStorageFault(error) ? STORAGE_FAULTS_IN_A_ROW : FAULTS_IN_A_ROW;
    const hadEnded = this.#log.hasEnded;
    if (faults >= most) this.#follow(setup, failure("Patchbay could not go on, because of a fault of its own."));
    // From then on, cron is patient enough.
    return faults > most && hadEnded ? undefined : Date.now() + 500 * 2 ** Math.min(faults, FAULTS_IN_A_ROW);
  }
}
