import { LRUCache } from "lru-cache";
import type { Runtime } from "../../platform/env.ts";
import { logFault } from "../../platform/errors.ts";
import { parseJson } from "../../platform/json.ts";
import { unlessAborted } from "../../platform/patience.ts";
import { objectNamed } from "../../platform/storage-faults.ts";
import type { Connection } from "../connection.ts";
import { connectionLost, type Outcome, UpstreamFailure, unwrap } from "../failures.ts";
import { HttpWire } from "../http/wire.ts";
import type { Reply } from "../protocol.ts";
import type { Session } from "../session.ts";
import { readStream } from "../stdio/wire.ts";
import { type Exchange, listenRequest, type Outgoing, type ServerMessage, type Wire } from "../wire.ts";
import { type Ending, REPORT_EVERY_MS } from "./audience.ts";
import { type Attendance, LINGER_MS, type UpstreamSession } from "./session-object.ts";
import type { Handshake } from "./session-store.ts";

const handshakes = new LRUCache<string, { handshake: Handshake; confirmedAt: number; reportedAt?: number }>({
  max: 10_000,
});

/** An isolate's view of an `UpstreamSession`. Once it knows the handshake, HTTP calls go straight to the server. */
export class SharedSession implements Session {
  readonly connection: Connection;
  readonly #runtime: Runtime;
  readonly #name: string;

  constructor(runtime: Runtime, connection: Connection, memberId: string) {
    this.#runtime = runtime;
    this.connection = connection;
    this.#name = `${connection.serverId}/${connection.connectionVersion}/${connection.login?.id ?? memberId}`;
  }

  handshake(signal: AbortSignal, lost?: Handshake): Handshake | Promise<Handshake> {
    const known = handshakes.get(this.#name);
    const age = Date.now() - (known?.confirmedAt ?? 0);
    if (known === undefined || known.handshake.id === lost?.id || age > 0.9 * LINGER_MS) {
      return unlessAborted(signal, this.#confirm(lost)).catch((error) => {
        throw error instanceof UpstreamFailure ? new UpstreamFailure(error.code, error.message, false) : error;
      });
    }
    if (age > LINGER_MS / 2) {
      // Tells the object that the session is in use, so that it keeps the server's stream open.
      known.confirmedAt = Date.now();
      this.#runtime.waitUntil(this.#confirm().catch(() => undefined));
    }
    return known.handshake;
  }

  wire(handshake: Handshake): Wire {
    if (this.connection.transport === "http") return new HttpWire(this.#runtime, this.connection, handshake);
    return {
      era: "legacy",
      request: (message, exchange) => this.#requestThroughObject(message, exchange),
      send: (message) => this.#stub().send(JSON.stringify(message)),
    };
  }

  attend(callId: string | undefined, onMessage: (message: ServerMessage) => void): (ending?: Ending) => void {
    const finished = Promise.withResolvers<Ending | undefined>();
    const attending = this.#stub().attend(this.connection, callId, attendance(onMessage, finished.promise));
    this.#runtime.waitUntil(attending.catch((error) => logFault("attending a server's stream", error)));
    return finished.resolve;
  }

  reportEnding(ending: Ending): void {
    const known = handshakes.get(this.#name);
    if (known !== undefined && ending === "answered") {
      if (Date.now() - (known.reportedAt ?? 0) < REPORT_EVERY_MS) return;
      known.reportedAt = Date.now();
    }
    const reporting = this.#stub().noteEnding(ending);
    this.#runtime.waitUntil(reporting.catch((error) => logFault("reporting the end of a call", error)));
  }

  /** A modern server keeps each listener's subscriptions apart by itself. A legacy one has one set for the session. */
  async subscribe(handshake: Handshake, uris: string[], exchange: Exchange): Promise<Reply> {
    const wire = this.wire(handshake);
    const request = listenRequest({ resourceSubscriptions: uris });
    if (wire.era === "modern") return wire.request(request, exchange);
    const stream = await this.#stub()
      .subscribe(this.connection, uris)
      .catch(() => Promise.reject(connectionLost()));
    const abortable = stream.pipeThrough(new IdentityTransformStream(), { signal: exchange.signal });
    return readStream(new Response(abortable), request.id, exchange);
  }

  reportUpdate(uri: string): void {
    const reporting = this.#stub().noteUpdate(uri);
    this.#runtime.waitUntil(reporting.catch((error) => logFault("reporting an updated resource", error)));
  }

  refreshCatalog(): void {
    const refreshing = this.#stub().refreshCatalog(this.connection);
    this.#runtime.waitUntil(refreshing.catch((error) => logFault("asking for a catalog refresh", error)));
  }

  async #confirm(lost?: Handshake): Promise<Handshake> {
    const handshake = unwrap<Handshake>(await this.#stub().handshake(this.connection, lost?.id));
    handshakes.set(this.#name, { handshake, confirmedAt: Date.now() });
    return handshake;
  }

  async #requestThroughObject(message: Outgoing, { signal, onMessage }: Exchange): Promise<Reply> {
    const finished = Promise.withResolvers<void>();
    const outcome: Promise<Outcome<string>> = this.#stub()
      .request(this.connection, JSON.stringify(message), attendance(onMessage, finished.promise))
      .catch(() => Promise.reject(connectionLost()));
    try {
      return parseJson(unwrap(await unlessAborted(signal, outcome))) as Reply;
    } finally {
      finished.resolve();
    }
  }

  #stub(): DurableObjectStub<UpstreamSession> {
    return objectNamed<UpstreamSession>(this.#runtime.env.UPSTREAM_SESSION, this.#name, [
      "handshake",
      "attend",
      "refreshCatalog",
    ]);
  }
}

function attendance<End>(onMessage: (message: ServerMessage) => void, finished: Promise<End>): Attendance<End> {
  return { deliver: (text) => onMessage(parseJson(text) as ServerMessage), finished: () => finished };
}
