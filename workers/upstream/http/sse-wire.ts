import { mediaType, readText } from "../../platform/body.ts";
import type { Env } from "../../platform/env.ts";
import type { JsonObject } from "../../platform/json.ts";
import { unlessAborted } from "../../platform/patience.ts";
import type { Connection } from "../connection.ts";
import { Deadline, withDeadline } from "../deadline.ts";
import { carriesMessage, EventReader, parseServerMessage } from "../events.ts";
import { connectionLost, hasCode, notMcp, replyTooLarge, UpstreamFailure } from "../failures.ts";
import { type Reply, serialize } from "../protocol.ts";
import { traceHeaders } from "../trace-context.ts";
import { type Exchange, type Outgoing, type ServerMessage, stepSeconds, type Wire } from "../wire.ts";
import { readRejection } from "./rejections.ts";
import { sendHttp } from "./send.ts";

const ACKNOWLEDGEMENT_BYTES = 1024;

/** The 2024-11-05 transport: every message is a POST, and all that the server says comes back on one stream. */
export class SseWire implements Wire {
  readonly era = "legacy";
  readonly #env: Env;
  readonly #lifetime = new AbortController();
  readonly #pending = new Map<string, PromiseWithResolvers<Reply>>();
  /** The server's URL until the stream opens, then the endpoint that the stream names. */
  #connection: Connection;

  constructor(env: Env, connection: Connection) {
    this.#env = env;
    this.#connection = connection;
  }

  get isClosed(): boolean {
    return this.#lifetime.signal.aborted;
  }

  onClose(callback: () => void): void {
    this.#lifetime.signal.addEventListener("abort", callback);
  }

  /** `onMessage` gets everything but replies: on this transport nothing says which request a message belongs to. */
  async open(onMessage: (message: ServerMessage) => void): Promise<void> {
    const deadline = new Deadline(this.#lifetime, stepSeconds(this.#connection));
    try {
      const events = await this.#openStream();
      this.#connection = { ...this.#connection, url: await this.#readEndpoint(events) };
      void this.#readMessages(events, onMessage);
    } catch (error) {
      await this.close();
      throw error;
    } finally {
      deadline.clear();
    }
  }

  async request(message: Outgoing, { signal }: Pick<Exchange, "signal">): Promise<Reply> {
    const pending = Promise.withResolvers<Reply>();
    // The stream may end while the POST is under way, whose answer then says more.
    pending.promise.catch(() => undefined);
    this.#pending.set(message.id, pending);
    try {
      return (await this.#post(message, signal)) ?? (await unlessAborted(signal, pending.promise));
    } finally {
      this.#pending.delete(message.id);
    }
  }

  async send(message: JsonObject): Promise<void> {
    await withDeadline(stepSeconds(this.#connection), (signal) => this.#post(message, signal));
  }

  async close(): Promise<void> {
    this.#lifetime.abort(connectionLost());
    for (const pending of this.#pending.values()) pending.reject(connectionLost());
  }

  async #openStream(): Promise<EventReader> {
    const request = { method: "GET", headers: { accept: "text/event-stream" }, signal: this.#lifetime.signal } as const;
    const response = await sendHttp(this.#env, this.#connection, request);
    if (!response.ok) await readRejection(this.#connection, response, { inSession: false });
    if (!response.ok || mediaType(response) !== "text/event-stream") throw notMcp("it opened no event stream");
    return new EventReader(response, (edges) => this.#failRequestNamedIn(edges, replyTooLarge()));
  }

  async #readEndpoint(events: EventReader): Promise<string> {
    const first = await events.next().catch(() => undefined);
    if (first?.event !== "endpoint") throw notMcp("its event stream named no endpoint");
    const endpoint = URL.parse(first.data.trim(), this.#connection.url);
    if (endpoint?.origin === new URL(this.#connection.url).origin) return endpoint.href;
    const message = "The server wants its messages sent to another origin, where its credentials must not go.";
    throw new UpstreamFailure("redirected", `${message} Use that origin in the URL, or correct the server's settings.`);
  }

  async #readMessages(events: EventReader, onMessage: (message: ServerMessage) => void): Promise<void> {
    for (;;) {
      const event = await events.next().catch(() => undefined);
      if (event === undefined) return this.close();
      if (!carriesMessage(event)) continue;
      try {
        const message = parseServerMessage(event.data);
        if (message.kind === "response") this.#pending.get(String(message.id))?.resolve(message.reply);
        else onMessage(message);
      } catch (error) {
        this.#failRequestNamedIn(event.data, error);
      }
    }
  }

  /** An unreadable reply fails its own request, and leaves the others on the stream alone. */
  #failRequestNamedIn(text: string, failure: unknown): void {
    for (const [id, pending] of this.#pending) if (text.includes(id)) pending.reject(failure);
  }

  /** Returns the server's error if it refuses the message outright. */
  async #post(message: JsonObject, signal: AbortSignal): Promise<Reply | undefined> {
    if (this.isClosed) throw new UpstreamFailure("session_lost", "The server keeps closing its event stream.");
    const headers = { "content-type": "application/json", ...traceHeaders(message.params) };
    const request = { method: "POST", headers, body: serialize(message), signal } as const;
    const response = await sendHttp(this.#env, this.#connection, request);
    if (response.ok) {
      // Read, not cancelled, so that the connection serves the next message.
      await readText(response, ACKNOWLEDGEMENT_BYTES).catch(() => undefined);
      return undefined;
    }
    return readRejection(this.#connection, response, { inSession: true }).catch(async (error) => {
      if (hasCode(error, "session_lost")) await this.close();
      throw error;
    });
  }
}
