import type { Message } from "../providers/index.ts";
import { dropsDeltas } from "./deltas.ts";
import type { Event } from "./schemas.ts";

/** `history` is a message that came over from the previous execution. Viewers do not get it. */
type Stored = Event | { type: "history"; message: Message };
export type Entry = Stored & { seq: number; at: string };

/** Derives state from the entries. `apply` changes the state in place. */
export type Fold<State> = { start(): State; apply(state: State, entry: Entry): void };

/**
 * All that has happened in an execution, a row for each event. The object's output gate holds back whatever follows an
 * `append` until that is durable, so a request never leaves before the entry that announces it.
 */
export class Journal {
  readonly #storage: DurableObjectStorage;
  readonly #folded = new Map<Fold<unknown>, { state: unknown; seq: number }>();
  readonly #listeners = new Set<() => void>();

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
    storage.sql.exec(`
      create table if not exists events (seq integer primary key autoincrement, at text, type text, json text);
      create index if not exists events_by_type on events (type)`);
  }

  get hasEnded(): boolean {
    return this.#storage.sql.exec("select 1 from events where type = 'ended'").toArray().length > 0;
  }

  /** All of them or none. What a cancelled step still has to say is dropped. */
  append(...events: Stored[]): void {
    if (this.hasEnded) return;
    const { sql } = this.#storage;
    const at = new Date().toISOString();
    this.#storage.transactionSync(() => {
      for (const event of events) {
        if (dropsDeltas(event)) sql.exec("delete from events where type = 'delta'");
        sql.exec("insert into events (at, type, json) values (?, ?, ?)", at, event.type, JSON.stringify(event));
      }
    });
    for (const listener of this.#listeners) listener();
  }

  *after(seq: number): Generator<Entry> {
    type Row = { seq: number; at: string; json: string };
    for (const row of this.#storage.sql.exec<Row>("select seq, at, json from events where seq > ? order by seq", seq)) {
      yield { seq: row.seq, at: row.at, ...JSON.parse(row.json) };
    }
  }

  /** Reads only what is new since the last time, so the result is shared: callers must not change it. */
  fold<State>(fold: Fold<State>): State {
    const held = this.#folded.get(fold) ?? { state: fold.start(), seq: 0 };
    this.#folded.set(fold, held);
    for (const entry of this.after(held.seq)) {
      fold.apply(held.state as State, entry);
      held.seq = entry.seq;
    }
    return held.state as State;
  }

  /** Resolves with the next append, and says whether that came in time. */
  changes(withinMs: number): Promise<boolean> {
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const listener = (): void => resolve(true);
    const timer = setTimeout(() => resolve(false), withinMs);
    this.#listeners.add(listener);
    return promise.finally(() => {
      clearTimeout(timer);
      this.#listeners.delete(listener);
    });
  }
}
