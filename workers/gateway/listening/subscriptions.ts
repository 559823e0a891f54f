import pLimit, { type LimitFunction } from "p-limit";
import type { KnownServer } from "../../access/index.ts";
import { type Mailbox, sessionWith } from "../../calls/index.ts";
import { qualifyUri } from "../../catalog/index.ts";
import type { JsonObject } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import { waitAtMost } from "../../platform/patience.ts";
import { cancelled, capture, RESOURCE_UPDATED, serialize, watchResources } from "../../upstream/index.ts";
import { connectionOf, type Endpoint, lookUpUri } from "../endpoint.ts";
import type { EventStream } from "../event-stream.ts";
import { scopeOf, subscribable } from "./subscribing.ts";

/** A server that takes longer is taken to have agreed, and is tried for as long as the stream lasts. */
const ANSWER_WAIT_MS = 10_000;
/** The stream's other work takes up to three of an invocation's six connections. */
const OPENED_AT_ONCE = 3;

/** `uris` are in the client's spelling, less those that the server has refused. */
type Watch = { identity: string; connection: string; uris: string[]; stop: AbortController };

/** The resources that one listening stream reports on, with one watch for each of their servers. */
export class Subscriptions {
  readonly #params: JsonObject;
  readonly #watches = new Map<string, Watch>();
  readonly #inTurn = pLimit(1);
  readonly #closed = Promise.withResolvers<void>();
  #endpoint: Endpoint;
  #wanted: string[];
  #stream: EventStream | undefined;
  #following: Promise<void> | undefined;
  /** Updates that came before the stream was open. */
  readonly #early = new Set<string>();
  #isClosed = false;

  /** `params` go into every notification. */
  constructor(endpoint: Endpoint, params: JsonObject, wanted: string[] = []) {
    this.#endpoint = endpoint;
    this.#params = params;
    this.#wanted = wanted;
  }

  get honoured(): string[] {
    return [...this.#watches.values()].flatMap(({ uris }) => uris);
  }

  /** The caller's rights may have changed, and so may the way to a server. */
  moveTo(endpoint: Endpoint): Promise<void> {
    this.#endpoint = endpoint;
    return this.#inTurn(() => this.#reconcile());
  }

  /** Takes a legacy client's list from its mailbox, now and at each change. Resolves once the first is in force. */
  follow(mailbox: Mailbox, onLost: () => void): Promise<void> {
    this.#following ??= new Promise((resolve) => {
      const deliver = async (uris: string[]): Promise<string[]> => {
        this.#wanted = uris;
        await this.moveTo(this.#endpoint).finally(resolve);
        const { honoured } = this;
        return uris.filter((uri) => !this.#isClosed && this.#wanted.includes(uri) && !honoured.includes(uri));
      };
      const follower = { deliver, finished: () => this.#closed.promise };
      void mailbox.followSubscriptions(scopeOf(this.#endpoint), follower).then(resolve).then(onLost);
    });
    return this.#following;
  }

  /** Call it once the stream's first message has gone out. */
  sendTo(stream: EventStream): void {
    this.#stream = stream;
    for (const uri of this.#early) this.#announce(uri);
    this.#early.clear();
  }

  announceAll(): void {
    for (const uri of this.honoured) this.#announce(uri);
  }

  close(): void {
    this.#isClosed = true;
    this.#closed.resolve();
    for (const { stop } of this.#watches.values()) stop.abort(cancelled());
  }

  async #reconcile(): Promise<void> {
    const endpoint = this.#endpoint;
    const byServer = Map.groupBy(this.#wanted, (uri) => lookUpUri(endpoint, uri).server);
    const servers = await subscribable(
      endpoint,
      [...byServer.keys()].filter((server) => server !== undefined),
    );
    for (const [id, { stop }] of this.#watches) {
      if (servers.some((server) => server.id === id)) continue;
      stop.abort(cancelled());
      this.#watches.delete(id);
    }
    const inPool = pLimit(OPENED_AT_ONCE);
    const opening = servers.map((server) => this.#watch(server, byServer.get(server) ?? [], inPool));
    await waitAtMost(ANSWER_WAIT_MS, Promise.all(opening));
  }

  async #watch(server: KnownServer, uris: string[], inPool: LimitFunction): Promise<void> {
    const connection = `${connectionOf(server)} ${server.login?.state}`;
    const identity = JSON.stringify([connection, uris]);
    const previous = this.#watches.get(server.id);
    if (previous?.identity === identity || this.#isClosed) return;
    const watch = { identity, connection, uris, stop: new AbortController() };
    this.#watches.set(server.id, watch);

    // The previous watch goes on until this one has taken over, so that the resources they share are not dropped.
    await inPool(() => waitAtMost(ANSWER_WAIT_MS, this.#open(server, watch))).finally(() =>
      previous?.stop.abort(cancelled()),
    );
    if (previous && previous.connection !== connection) for (const uri of watch.uris) this.#announce(uri);
  }

  /** Resolves at the server's first answer. Without a login there is none, and the login then opens another watch. */
  async #open(server: KnownServer, watch: Watch): Promise<void> {
    const { runtime, access, only } = this.#endpoint;
    const session = await capture(sessionWith(runtime, access, server));
    if (!("value" in session)) return;
    const spelled = (uri: string): string => (only ? uri : qualifyUri(server.name, uri));
    const own = watch.uris.map((uri) => lookUpUri(this.#endpoint, uri).uri);
    const answered = Promise.withResolvers<void>();
    const watching = watchResources(session.value, own, {
      signal: watch.stop.signal,
      onAnswer: (accepted) => {
        if (accepted) watch.uris = accepted.map(spelled);
        answered.resolve();
      },
      onUpdate: (uri) => this.#announce(spelled(uri)),
    });
    runtime.waitUntil(watching);
    await Promise.race([answered.promise, watching]);
  }

  #announce(uri: string): void {
    if (this.#stream === undefined) {
      if (this.#early.size < limits.subscriptionsPerSession) this.#early.add(uri);
    } else if (!this.#stream.isBackedUp) {
      this.#stream.send(serialize({ method: RESOURCE_UPDATED, params: { uri, ...this.#params } }));
    }
  }
}
