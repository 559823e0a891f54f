import { serialize } from "../../workers/upstream/protocol.ts";

/** With `memberId` it is a client's stream. Without, it only waits for changed lists. */
type Listener = { memberId: string | null; version: number; hear(json: string): void };

const LIST_CHANGED = serialize({ method: "notifications/tools/list_changed" });
/** Each notice costs a full listing, and some servers answer every listing with one. */
const PAUSE_MS = 1000;

/** Who hears what a process says outside any call. The runner cannot call the Worker, so the Worker comes to listen. */
export class Listeners {
  readonly #byPlace = new Map<string, Set<Listener>>();
  /** The version of each place whose change nobody has heard yet. */
  readonly #unheard = new Map<string, number>();
  readonly #paused = new Set<string>();

  /** Returns the way to leave. */
  add(place: string, listener: Listener): () => void {
    const present = this.#byPlace.get(place) ?? new Set();
    this.#byPlace.set(place, present.add(listener));
    this.#passOnChange(place);
    return () => {
      present.delete(listener);
      if (present.size === 0) this.#byPlace.delete(place);
    };
  }

  noteListChange(place: string, version: number): void {
    this.#unheard.set(place, version);
    this.#passOnChange(place);
  }

  tell(place: string, memberId: string, json: string): void {
    for (const listener of this.#byPlace.get(place) ?? []) if (listener.memberId === memberId) listener.hear(json);
  }

  /** One listener is enough, since it stores the new lists for all. The latest has the most time left. */
  #passOnChange(place: string): void {
    const version = this.#unheard.get(place);
    const listener = [...(this.#byPlace.get(place) ?? [])].findLast((each) => each.version === version);
    if (listener === undefined || this.#paused.has(place)) return;
    this.#unheard.delete(place);
    this.#paused.add(place);
    listener.hear(LIST_CHANGED);
    setTimeout(() => {
      this.#paused.delete(place);
      this.#passOnChange(place);
    }, PAUSE_MS);
  }
}
