import { limits } from "../platform/limits.ts";
import { UpstreamFailure } from "./failures.ts";

/** A request that is still open after this long counts as slow. */
export const SLOW_AFTER_MS = 250;

/** Lends a timer of `SLOW_AFTER_MS` that is running anyway. Answers false once that has fired. */
export type SlowClock = { whenSlow?(callback: () => void): boolean };

/** Aborts a request that takes too long. Every timer costs a warm call time, so the first may be the caller's own. */
export class Deadline {
  readonly #controller: AbortController;
  readonly #seconds: number;
  #onSlow: (() => void) | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isCleared = false;
  #dueAt: number;
  #ceilingAt: number;
  #pauses = 0;

  constructor(controller: AbortController, seconds: number, onSlow?: () => void, clock?: SlowClock) {
    this.#controller = controller;
    this.#seconds = seconds;
    this.#onSlow = onSlow;
    this.#dueAt = Date.now() + seconds * 1000;
    this.#ceilingAt = Date.now() + seconds * 1000 * limits.timeoutCeilingFactor;
    const check = (): void => this.#check();
    if (!clock?.whenSlow?.(check)) this.#timer = setTimeout(check, SLOW_AFTER_MS);
  }

  /** The server has shown progress, so its time starts again. */
  extend(): void {
    this.#dueAt = Date.now() + this.#seconds * 1000;
  }

  /** For a wait that is not the server's work, such as for a person's answer. */
  async pausedFor<Value>(waiting: Promise<Value>): Promise<Value> {
    const pausedAt = Date.now();
    this.#pauses++;
    try {
      return await waiting;
    } finally {
      this.#pauses--;
      this.#ceilingAt += Date.now() - pausedAt;
      this.extend();
    }
  }

  clear(): void {
    this.#isCleared = true;
    if (this.#timer !== undefined) clearTimeout(this.#timer);
  }

  #check(): void {
    if (this.#isCleared) return;
    this.#onSlow?.();
    this.#onSlow = undefined;
    const left = this.#pauses > 0 ? this.#seconds * 1000 : Math.min(this.#dueAt, this.#ceilingAt) - Date.now();
    if (left > 0) {
      this.#timer = setTimeout(() => this.#check(), left);
      return;
    }
    const cause =
      this.#ceilingAt < this.#dueAt
        ? `it reported progress for ${this.#seconds * limits.timeoutCeilingFactor} s without finishing`
        : `it did not answer within ${this.#seconds} s`;
    const message = `The server timed out: ${cause}. Check that it is working, or raise its time-out.`;
    this.#controller.abort(new UpstreamFailure("timed_out", message, true));
  }
}

export async function withDeadline<Value>(
  seconds: number,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const controller = new AbortController();
  const deadline = new Deadline(controller, seconds);
  try {
    return await work(controller.signal);
  } finally {
    deadline.clear();
  }
}
