import { DurableObject } from "cloudflare:workers";
import { type Env, runtimeOf } from "../../platform/env.ts";
import { logFault } from "../../platform/errors.ts";
import { type JsonObject, parseJson } from "../../platform/json.ts";
import type { Connection } from "../connection.ts";
import { cancelled, capture, connectionLost, hasCode, type Outcome, UpstreamFailure } from "../failures.ts";
import { type OpenSession, shakeHands } from "../handshake.ts";
import { upstreamHooks } from "../hooks.ts";
import { SseWire } from "../http/sse-wire.ts";
import { HttpWire } from "../http/wire.ts";
import { LegacySubscriptions } from "../legacy-subscriptions.ts";
import { readListing } from "../listing.ts";
import { announcesChanges, isListChange, offersSubscriptions, RESOURCE_UPDATED } from "../protocol.ts";
import { type Outgoing, ownRequest, type ServerMessage, sendQuietly } from "../wire.ts";
import { Audience, type Ending } from "./audience.ts";
import { type Handshake, SessionStore } from "./session-store.ts";
import { SideStream } from "./side-stream.ts";
import { subscriberStream } from "./subscriber-stream.ts";

/** How long the server's shared stream stays open after the last use. */
export const LINGER_MS = 60_000;
const REFRESH_PAUSE_MS = 1000;

type Live = OpenSession & { handshake: Handshake; sideStream?: SideStream; subscriptions?: LegacySubscriptions };

/**
 * The caller's side of a long call. Messages cross as text, which keeps exact numbers. The object waits on `finished`,
 * so it also learns of a caller whose request died.
 */
export type Attendance<End = void> = { deliver(message: string): unknown; finished(): Promise<End> };

/** One member's session with one server: one handshake for all isolates, and the stream that they cannot share. */
export class UpstreamSession extends DurableObject<Env> {
  readonly #runtime = runtimeOf({ env: this.env, executionCtx: this.ctx });
  readonly #store = new SessionStore(this.env, this.ctx.storage);
  readonly #audience = new Audience();
  #live: Live | undefined;
  #opening: Promise<Live> | undefined;
  #linger: ReturnType<typeof setTimeout> | undefined;
  #refresh: "idle" | "running" | "due again" = "idle";

  /** The current handshake, or a new one if there is none or the current one is `lostId`. */
  handshake(connection: Connection, lostId?: string): Promise<Outcome<Handshake>> {
    return capture(this.#use(connection, lostId).then(({ handshake }) => handshake));
  }

  /** Passes on what the shared stream holds for an HTTP call, or without `callId` for a listening client. */
  async attend(
    connection: Connection,
    callId: string | undefined,
    { deliver, finished }: Attendance<Ending | undefined>,
  ): Promise<void> {
    const attendee = { callId, deliver: (message: ServerMessage) => void handOver(deliver, message) };
    void capture(this.#use(connection));
    await this.#audience.attend(attendee, async () => {
      const ending = await finished().catch(() => "abandoned" as const);
      if (callId !== undefined && ending !== undefined) this.#audience.noteEnding(ending);
    });
  }

  /** For HTTP calls that were over too soon to attend. */
  noteEnding(ending: Ending): void {
    this.#audience.noteEnding(ending);
  }

  /** A legacy server's updates, as a modern one would stream them. The stream ends if the session does. */
  subscribe(connection: Connection, uris: string[]): ReadableStream<Uint8Array> {
    return subscriberStream(uris, capture(this.#subscriptions(connection)));
  }

  noteUpdate(uri: string): void {
    this.#live?.subscriptions?.announce(uri);
  }

  /** Makes a request over SSE, whose reply arrives on the stream that only this object holds. */
  request(connection: Connection, text: string, attendance: Attendance): Promise<Outcome<string>> {
    return capture(this.#request(connection, parseJson(text) as Outgoing, attendance));
  }

  async send(text: string): Promise<void> {
    if (this.#live) await sendQuietly(this.#live.wire, parseJson(text) as JsonObject);
  }

  /** Reads the lists again. A burst of notices costs one listing now and one after it. */
  async refreshCatalog(connection: Connection): Promise<void> {
    const wasIdle = this.#refresh === "idle";
    this.#refresh = "due again";
    while (wasIdle && this.#refresh === "due again") {
      this.#refresh = "running";
      try {
        const listing = await readListing(await this.#session(connection), connection);
        await upstreamHooks.onListing?.(this.env, connection, listing);
      } catch (error) {
        // The stored catalog stands until the server can be listed again.
        if (!(error instanceof UpstreamFailure)) logFault("refreshing a catalog", error);
      }
      await scheduler.wait(REFRESH_PAUSE_MS);
    }
    if (wasIdle) this.#refresh = "idle";
  }

  override async alarm(): Promise<void> {
    await this.ctx.storage.deleteAll();
  }

  async #request(connection: Connection, message: Outgoing, { deliver, finished }: Attendance): Promise<string> {
    const controller = new AbortController();
    const stop = (): void => controller.abort(cancelled());
    finished().then(stop, stop);
    const { wire } = await this.#use(connection);

    let delivered: Promise<unknown> | undefined;
    const onMessage = (received: ServerMessage): void => {
      delivered = handOver(deliver, received);
    };
    const reply = await this.#audience.attend({ callId: message.id, deliver: onMessage }, () =>
      wire.request(message, { signal: controller.signal, onMessage }),
    );
    await delivered;
    return JSON.stringify(reply);
  }

  async #subscriptions(connection: Connection): Promise<LegacySubscriptions> {
    const live = await this.#use(connection);
    if (live !== this.#live) throw connectionLost();
    if (live.subscriptions !== undefined) return live.subscriptions;
    const subscriptions = new LegacySubscriptions((method, params) =>
      ownRequest(live.wire, connection, method, params).catch(async (error) => {
        if (hasCode(error, "session_lost")) await this.#use(connection, live.handshake.id);
        throw error;
      }),
    );
    if (live.wire instanceof SseWire) live.wire.onClose(() => subscriptions.end());
    live.subscriptions = subscriptions;
    return subscriptions;
  }

  get #isUnattended(): boolean {
    return this.#audience.isEmpty && (this.#live?.subscriptions?.isEmpty ?? true);
  }

  /** The session, with its shared stream open for another while. */
  async #use(connection: Connection, lostId?: string): Promise<Live> {
    const live = await this.#session(connection, lostId);
    const { wire, overview, handshake } = live;
    const sendsUpdates = wire.era === "legacy" && offersSubscriptions(overview.capabilities);
    if (
      wire instanceof HttpWire &&
      (handshake.sessionId !== undefined || sendsUpdates || announcesChanges(overview.capabilities))
    ) {
      live.sideStream ??= new SideStream(wire, {
        onMessage: (message) => {
          if (isListChange(message)) void this.refreshCatalog(connection);
          else if (message.method === RESOURCE_UPDATED) this.noteUpdate(String(message.params.uri));
          else if (wire.era === "legacy") void this.#audience.routeAfterHold(message, wire);
        },
        onResumed: () =>
          wire.era === "modern" ? void this.refreshCatalog(connection) : live.subscriptions?.announceAll(),
        // With nobody listening, the next call finds out.
        onSessionLost: () => void (this.#isUnattended || capture(this.#use(connection, handshake.id))),
      });
    }
    this.#lingerOn();
    await live.sideStream?.opened;
    return live;
  }

  #session(connection: Connection, lostId?: string): Promise<Live> {
    const live = this.#live;
    const isDead = live?.wire instanceof SseWire && live.wire.isClosed;
    if (live !== undefined && live.handshake.id !== lostId && !isDead) return Promise.resolve(live);

    this.#hangUp();
    this.#opening ??= this.#open(connection, lostId)
      .then((opened) => {
        this.#live = opened;
        this.#lingerOn();
        // A server that has lost its session has often been restarted, and perhaps with other tools.
        if (lostId !== undefined || isDead) void this.refreshCatalog(connection);
        return opened;
      })
      .finally(() => {
        this.#opening = undefined;
      });
    return this.#opening;
  }

  async #open(connection: Connection, lostId: string | undefined): Promise<Live> {
    const stored = await this.#store.load(connection);
    if (stored !== undefined && stored.handshake.id !== lostId) {
      await this.#store.keep();
      return { ...stored, wire: new HttpWire(this.#runtime, connection, stored.handshake) };
    }

    const { wire, overview } = await shakeHands(this.#runtime, connection, (message, sseWire) => {
      if (isListChange(message)) void this.refreshCatalog(connection);
      else if (message.method === RESOURCE_UPDATED) this.noteUpdate(String(message.params.uri));
      else this.#audience.route(message, sseWire);
    });
    if (wire.era === "legacy" && overview.capabilities.logging !== undefined) {
      // The session serves callers who want different levels, so it hears all, and each caller's are picked out.
      await capture(ownRequest(wire, connection, "logging/setLevel", { level: "debug" }));
    }
    const sessionId = wire instanceof HttpWire ? wire.sessionId : undefined;
    const { protocolVersion } = overview;
    const handshake = { id: crypto.randomUUID(), protocolVersion, sessionId, openedAt: Date.now() };
    if (wire instanceof HttpWire) await this.#store.save(connection, { handshake, overview });
    return { wire, overview, handshake };
  }

  #lingerOn(): void {
    clearTimeout(this.#linger);
    this.#linger = setTimeout(() => (this.#isUnattended ? this.#hangUp() : this.#lingerOn()), LINGER_MS);
  }

  /** Closes the streams. An HTTP session lives on in storage; an SSE session ends with its stream. */
  #hangUp(): void {
    this.#live?.sideStream?.close();
    this.#live?.subscriptions?.end();
    if (this.#live?.wire instanceof SseWire) void this.#live.wire.close();
    this.#live = undefined;
    // A server that answers every listing with a change notice would otherwise keep the object awake for good.
    if (this.#refresh === "due again") this.#refresh = "running";
  }
}

/** A caller that has gone no longer needs the message. */
function handOver(deliver: Attendance["deliver"], message: ServerMessage): Promise<unknown> {
  return Promise.resolve(deliver(JSON.stringify(message))).catch(() => undefined);
}
