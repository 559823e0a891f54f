import type { JsonObject } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import { coversUri, LISTEN_ACKNOWLEDGED, RESOURCE_UPDATED, type Reply, serialize } from "./protocol.ts";

/** The stream to one subscriber. Once it has ended, the subscriber comes back with a new one. */
export type Outlet = { hear(json: string): void; end(): void };

type Subscriber = { outlet: Outlet; accepted: string[] };
type Hold = { holders: number; isAccepted: Promise<boolean> };

/**
 * A legacy session has one set of subscriptions, whoever shares it. This keeps that set the union of what its
 * subscribers want, and gives each of them the messages of a modern `subscriptions/listen`.
 */
export class LegacySubscriptions {
  readonly #ask: (method: string, params: JsonObject) => Promise<Reply>;
  readonly #subscribers = new Set<Subscriber>();
  readonly #holds = new Map<string, Hold>();
  /** Requests go one at a time, so that an `unsubscribe` cannot overtake the next `subscribe`. */
  #turn: Promise<unknown> = Promise.resolve();

  /** `ask` rejects if the server gives no reply. */
  constructor(ask: (method: string, params: JsonObject) => Promise<Reply>) {
    this.#ask = ask;
  }

  get isEmpty(): boolean {
    return this.#subscribers.size === 0;
  }

  /** Returns the way to leave. */
  add(uris: string[], outlet: Outlet): () => void {
    const subscriber: Subscriber = { outlet, accepted: [] };
    const holds = uris.map((uri) => ({ uri, hold: this.#hold(uri) }));
    const leave = (): void => {
      if (this.#subscribers.delete(subscriber)) for (const { uri, hold } of holds) this.#release(uri, hold);
    };
    this.#subscribers.add(subscriber);
    Promise.all(holds.map(({ hold }) => hold.isAccepted)).then(
      (verdicts) => {
        if (!this.#subscribers.has(subscriber)) return;
        subscriber.accepted = uris.filter((_, at) => verdicts[at]);
        const notifications = { resourceSubscriptions: subscriber.accepted };
        outlet.hear(serialize({ method: LISTEN_ACKNOWLEDGED, params: { notifications } }));
      },
      () => {
        leave();
        outlet.end();
      },
    );
    return leave;
  }

  announce(uri: string): void {
    for (const { outlet, accepted } of this.#subscribers) {
      if (accepted.some((each) => coversUri(each, uri))) outlet.hear(updateOf(uri));
    }
  }

  /** After a break in the server's stream, in which anything may have changed. */
  announceAll(): void {
    for (const { outlet, accepted } of this.#subscribers) for (const uri of accepted) outlet.hear(updateOf(uri));
  }

  /** The session is over, and its subscriptions with it. */
  end(): void {
    for (const { outlet } of this.#subscribers) outlet.end();
    this.#subscribers.clear();
    this.#holds.clear();
  }

  #hold(uri: string): Hold {
    const hold = this.#holds.get(uri) ?? this.#subscribe(uri);
    hold.holders++;
    return hold;
  }

  #subscribe(uri: string): Hold {
    const hold = { holders: 0, isAccepted: Promise.resolve(false) };
    if (this.#holds.size >= limits.subscriptionsPerSession) return hold;
    this.#holds.set(uri, hold);
    hold.isAccepted = this.#inTurn(async () => {
      if (this.#holds.get(uri) !== hold) return false;
      const { error } = await this.#ask("resources/subscribe", { uri });
      // The resource may exist by the time that someone else asks.
      if (error && this.#holds.get(uri) === hold) this.#holds.delete(uri);
      return error === undefined;
    });
    return hold;
  }

  #release(uri: string, hold: Hold): void {
    if (--hold.holders > 0 || this.#holds.get(uri) !== hold) return;
    this.#holds.delete(uri);
    void this.#inTurn(async () => (await hold.isAccepted) && this.#ask("resources/unsubscribe", { uri }));
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => undefined);
    return done;
  }
}

function updateOf(uri: string): string {
  return serialize({ method: RESOURCE_UPDATED, params: { uri } });
}
