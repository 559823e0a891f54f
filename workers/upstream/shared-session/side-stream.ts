import { unlessAborted } from "../../platform/patience.ts";
import { carriesMessage, parseServerMessage } from "../events.ts";
import { connectionLost } from "../failures.ts";
import type { HttpWire } from "../http/wire.ts";
import { EVERY_LIST_CHANGE, LISTEN_ACKNOWLEDGED } from "../protocol.ts";
import { listenRequest, type ServerMessage } from "../wire.ts";

/** Some servers hold back a stream's headers until they have something to say. */
const OPENING_WAIT_MS = 1000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

type Listener = {
  onMessage(message: ServerMessage): void;
  /** The stream is back after a break, in which notices may have been missed. */
  onResumed(): void;
  /** A legacy server refuses the stream that it offered before. */
  onSessionLost(): void;
};

/** What a server says between replies: a legacy server's GET stream, or a modern one's `subscriptions/listen`. */
export class SideStream {
  readonly #wire: HttpWire;
  readonly #listener: Listener;
  readonly #lifetime = new AbortController();
  readonly #opened = Promise.withResolvers<void>();
  #wasOpen = false;

  constructor(wire: HttpWire, listener: Listener) {
    this.#wire = wire;
    this.#listener = listener;
    setTimeout(this.#opened.resolve, OPENING_WAIT_MS);
    void this.#keepOpen();
  }

  /** Settles once the server has the stream, or has none to offer. What it sends before then is lost. */
  get opened(): Promise<void> {
    return this.#opened.promise;
  }

  close(): void {
    this.#lifetime.abort(connectionLost());
  }

  async #keepOpen(): Promise<void> {
    const { signal } = this.#lifetime;
    for (let pause = FIRST_RETRY_MS; !signal.aborted; pause = Math.min(2 * pause, LONGEST_RETRY_MS)) {
      const reading = this.#wire.era === "modern" ? this.#subscribe(signal) : this.#readLegacyStream(signal);
      const isOffered = await reading.catch(() => true);
      this.#opened.resolve();
      if (!isOffered) return;
      await unlessAborted(signal, scheduler.wait(pause)).catch(() => undefined);
    }
  }

  async #readLegacyStream(signal: AbortSignal): Promise<boolean> {
    const events = await this.#wire.openStream(signal);
    this.#opened.resolve();
    if (events === undefined) {
      if (this.#wasOpen) this.#listener.onSessionLost();
      return false;
    }
    if (this.#wasOpen) this.#listener.onResumed();
    this.#wasOpen = true;
    try {
      for (let event = await events.next(); event !== undefined; event = await events.next()) {
        const message = carriesMessage(event) ? parseServerMessage(event.data) : undefined;
        if (message !== undefined && message.kind !== "response") this.#listener.onMessage(message);
      }
    } finally {
      events.close();
    }
    return true;
  }

  async #subscribe(signal: AbortSignal): Promise<boolean> {
    const onMessage = (message: ServerMessage): void => {
      this.#opened.resolve();
      if (message.method === LISTEN_ACKNOWLEDGED && this.#wasOpen) this.#listener.onResumed();
      this.#wasOpen = true;
      this.#listener.onMessage(message);
    };
    return (await this.#wire.request(listenRequest(EVERY_LIST_CHANGE), { signal, onMessage })).error === undefined;
  }
}
