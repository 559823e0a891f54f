import { Refused } from "../refusal.ts";

const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 5 * 60_000;
/** A process that lasts this long wipes out the crashes before it. */
const STEADY_MS = 30_000;
/** Before each restart after a crash in a row. After these the process counts as one that cannot start. */
const RESTART_DELAYS_MS = [0, 500, 1000, 2000, 4000];

/** When a process that keeps failing may be tried again. Calls in between get its error, and start nothing. */
export class BackOff {
  failure: Refused | undefined;
  #retryAt = 0;
  #failedStarts = 0;
  #crashes = 0;

  refuseIfDue(isAwaited: boolean, now = Date.now()): void {
    if (this.failure === undefined) return;
    if (isAwaited) throw this.failure;
    if (now >= this.#retryAt) return;
    const seconds = Math.ceil((this.#retryAt - now) / 1000);
    throw new Refused(this.failure.code, `${this.failure.message} It is not tried again for ${seconds} s.`);
  }

  /** For a test, which somebody asked for. */
  forgive(): void {
    this.failure = undefined;
  }

  noteStart(): void {
    this.failure = undefined;
    this.#failedStarts = 0;
  }

  noteFailedStart(failure: Refused, now = Date.now()): Refused {
    this.#pause(failure, this.#failedStarts++, now);
    return failure;
  }

  /** Returns the delay before a restart, or undefined if there is to be none until a call asks for it. */
  noteCrash(uptimeMs: number, now = Date.now()): number | undefined {
    if (uptimeMs >= STEADY_MS) this.#crashes = 0;
    const delayMs = RESTART_DELAYS_MS[this.#crashes++];
    const message = "The server's process keeps crashing. The log on the server's page may say why.";
    if (delayMs === undefined) this.#pause(new Refused("exited", message), this.#crashes - 4, now);
    return delayMs;
  }

  #pause(failure: Refused, doublings: number, now: number): void {
    this.failure = failure;
    this.#retryAt = now + Math.min(FIRST_PAUSE_MS * 2 ** doublings, LONGEST_PAUSE_MS);
  }
}
