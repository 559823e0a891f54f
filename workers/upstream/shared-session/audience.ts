import { SLOW_AFTER_MS } from "../deadline.ts";
import { answerAlone, type ServerMessage, type Wire } from "../wire.ts";

/** An open call, known by its request's id, or a client that listens for whatever belongs to no call. */
export type Attendee = { callId?: string; deliver(message: ServerMessage): void };

/** A call is abandoned if it ends without the server's reply, so that the server may still be at work on it. */
export type Ending = "answered" | "abandoned";

/** An isolate reports answered calls at most this often, so one report stands for those that end soon after it. */
export const REPORT_EVERY_MS = 100;

/** Calls over HTTP make themselves known only once they are slow or over, so a message waits for them to do so. */
const HOLD_MS = 2 * SLOW_AFTER_MS;
const LATECOMER_MS = 1000;
const MOST_HELD = 1000;

/** Decides who gets a message that the server sent on its shared stream, where nothing names a call. */
export class Audience {
  readonly #attendees = new Set<Attendee>();
  readonly #lastEnded: Record<Ending, number> = { answered: 0, abandoned: 0 };
  #held = 0;

  get isEmpty(): boolean {
    return this.#attendees.size === 0;
  }

  async attend<Value>(attendee: Attendee, until: () => Promise<Value>): Promise<Value> {
    this.#attendees.add(attendee);
    try {
      return await until();
    } finally {
      this.#attendees.delete(attendee);
    }
  }

  noteEnding(ending: Ending): void {
    this.#lastEnded[ending] = Date.now();
  }

  /** For a stream beside HTTP calls. Timers of one length fire in order, so notifications keep theirs. */
  async routeAfterHold(message: ServerMessage, wire: Wire): Promise<void> {
    if (message.method === "ping" || this.#held >= MOST_HELD) return answerAlone(wire, message);
    const since = Date.now() - 2 * REPORT_EVERY_MS;
    this.#held++;
    await scheduler.wait(HOLD_MS);
    if (message.kind === "request" && this.#calls().length === 0) await scheduler.wait(LATECOMER_MS);
    this.#held--;
    // A server waits for the answer to its question, so a call that it has finished cannot be the one that asked.
    const { answered, abandoned } = this.#lastEnded;
    const mayBeOfEndedCall = abandoned >= since || (message.kind === "notification" && answered >= since);
    this.route(message, wire, mayBeOfEndedCall);
  }

  route(message: ServerMessage, wire: Wire, mayBeOfEndedCall = false): void {
    const recipients = this.#recipients(message, mayBeOfEndedCall);
    if (recipients.length === 0) answerAlone(wire, message);
    for (const recipient of recipients) recipient.deliver(message);
  }

  #recipients({ kind, method, params }: ServerMessage, mayBeOfEndedCall: boolean): Attendee[] {
    const calls = this.#calls();
    if (method === "notifications/progress") return calls.filter(({ callId }) => callId === params.progressToken);
    if (calls.length === 0 && kind === "notification") return [...this.#attendees];
    return calls.length === 1 && !mayBeOfEndedCall ? calls : [];
  }

  #calls(): Attendee[] {
    return [...this.#attendees].filter(({ callId }) => callId !== undefined);
  }
}
