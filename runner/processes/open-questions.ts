type Call = { memberId: string | null };

/**
 * Which calls wait for a client's answer. A modern client need never come back with one, and the call that it leaves
 * behind must not cost its member every other question for as long as it waits.
 */
export class OpenQuestions {
  readonly #byCall = new Map<Call, Set<string>>();

  open(call: Call, id: unknown): void {
    this.#byCall.set(call, (this.#byCall.get(call) ?? new Set<string>()).add(JSON.stringify(id)));
  }

  /** It was answered, or the server has withdrawn it. */
  close(id: unknown): void {
    for (const [call, ids] of this.#byCall) if (ids.delete(JSON.stringify(id)) && ids.size === 0) this.forget(call);
  }

  forget(call: Call): void {
    this.#byCall.delete(call);
  }

  /** The open calls, oldest first, that a new question may come from. Between members, nothing is inferred. */
  ableToAsk<Open extends Call>(calls: Open[]): Open[] {
    const newest = calls.at(-1);
    return calls.filter((call) => call === newest || call.memberId !== newest?.memberId || !this.#byCall.has(call));
  }
}
