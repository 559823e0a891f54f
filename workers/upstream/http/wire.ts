import { mediaType } from "../../platform/body.ts";
import type { Runtime } from "../../platform/env.ts";
import type { JsonObject } from "../../platform/json.ts";
import { unlessAborted } from "../../platform/patience.ts";
import type { Connection } from "../connection.ts";
import { withDeadline } from "../deadline.ts";
import { carriesMessage, EventReader, parseServerMessage } from "../events.ts";
import { connectionLost, notMcp, speaksSse } from "../failures.ts";
import { type Draining, readMessageText } from "../message-text.ts";
import { encodeHeaderValue, mirroredValues } from "../mirrored-headers.ts";
import { type Era, eraOf, type Message, type Reply, serialize } from "../protocol.ts";
import { traceHeaders } from "../trace-context.ts";
import { type Exchange, type Outgoing, stepSeconds, type Wire } from "../wire.ts";
import { readRejection } from "./rejections.ts";
import { type HttpRequest, sendHttp } from "./send.ts";

const POST_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const SHORTEST_RETRY_MS = 100;

/** Streamable HTTP, in either era. It holds no connection, so any isolate can make one from a stored handshake. */
export class HttpWire implements Wire {
  protocolVersion: string | undefined;
  sessionId: string | undefined;
  readonly #runtime: Runtime;
  readonly #connection: Connection;

  constructor(runtime: Runtime, connection: Connection, session: { protocolVersion?: string; sessionId?: string }) {
    this.#runtime = runtime;
    this.#connection = connection;
    this.protocolVersion = session.protocolVersion;
    this.sessionId = session.sessionId;
  }

  get era(): Era {
    return eraOf(this.protocolVersion);
  }

  async request(message: Outgoing, exchange: Exchange): Promise<Reply> {
    const { signal } = exchange;
    const headers: Record<string, string> = { ...POST_HEADERS, ...traceHeaders(message.params) };
    if (this.era === "modern") {
      for (const [name, value] of mirroredValues(message, exchange.mirrored)) headers[name] = encodeHeaderValue(value);
    }
    try {
      const response = await this.#fetch({ method: "POST", headers, body: serialize(message), signal });
      if (!response.ok) {
        return await readRejection(this.#connection, response, { id: message.id, inSession: !!this.sessionId });
      }
      if (message.method === "initialize") this.sessionId = response.headers.get("mcp-session-id") ?? undefined;
      return mediaType(response) === "text/event-stream"
        ? await this.#readStream(response, message.id, exchange)
        : await readWhole(response, { id: message.id, siphon: exchange.siphon });
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    }
  }

  send(message: JsonObject): Promise<void> {
    return withDeadline(stepSeconds(this.#connection), async (signal) => {
      const response = await this.#fetch({ method: "POST", headers: POST_HEADERS, body: serialize(message), signal });
      if (response.ok) await response.body?.cancel();
      else await readRejection(this.#connection, response, { inSession: !!this.sessionId });
    });
  }

  /** A legacy server's stream of messages between replies, or undefined if it offers none. */
  async openStream(signal: AbortSignal, lastEventId?: string): Promise<EventReader | undefined> {
    const headers = { accept: "text/event-stream", ...(lastEventId && { "last-event-id": lastEventId }) };
    const response = await this.#fetch({ method: "GET", headers, signal });
    if (response.ok && mediaType(response) === "text/event-stream") return new EventReader(response);
    await response.body?.cancel();
    // A proxy answers so while the server behind it restarts.
    if ([502, 503, 504].includes(response.status)) throw connectionLost();
    return undefined;
  }

  /** Tells the server that it may forget the session. It is free to refuse. */
  async close(): Promise<void> {
    if (this.sessionId === undefined) return;
    await withDeadline(stepSeconds(this.#connection), async (signal) => {
      await (await this.#fetch({ method: "DELETE", headers: {}, signal })).body?.cancel();
    }).catch(() => undefined);
  }

  #fetch(request: HttpRequest): Promise<Response> {
    const headers = { ...request.headers };
    if (this.protocolVersion !== undefined) headers["mcp-protocol-version"] = this.protocolVersion;
    if (this.sessionId !== undefined) headers["mcp-session-id"] = this.sessionId;
    return sendHttp(this.#runtime.env, this.#connection, { ...request, headers });
  }

  async #readStream(response: Response, id: string, { signal, onMessage, siphon }: Exchange): Promise<Reply> {
    let events = new EventReader(response);
    try {
      for (;;) {
        const event = await events.next({ id, siphon });
        if (event === undefined) events = await this.#resume(events, signal);
        else if (event.event === "endpoint") throw speaksSse();
        else if (carriesMessage(event)) {
          const message = parseServerMessage(event.data);
          if (message.kind !== "response") onMessage(message);
          else if (answers(message, id)) {
            this.#runtime.waitUntil(events.finish());
            return message.reply;
          }
        }
      }
    } catch (error) {
      events.close();
      throw error;
    }
  }

  /** A legacy server may hang up in mid-call and have the client poll. This asks for the rest; it repeats nothing. */
  async #resume({ lastEventId, retryMs = 0 }: EventReader, signal: AbortSignal): Promise<EventReader> {
    if (this.era === "modern" || !lastEventId) throw connectionLost();
    await unlessAborted(signal, scheduler.wait(Math.max(retryMs, SHORTEST_RETRY_MS)));
    const resumed = await this.openStream(signal, lastEventId).catch(() => undefined);
    if (resumed === undefined) throw connectionLost();
    return Object.assign(resumed, { lastEventId, retryMs });
  }
}

async function readWhole(response: Response, draining: Draining): Promise<Reply> {
  const type = mediaType(response);
  if (type === "text/html") {
    await response.body?.cancel();
    throw notMcp("it answered with a web page", true);
  }
  const text = await readMessageText(response, draining);
  if (text === "") throw notMcp(`it answered HTTP ${response.status} with no reply`, true);
  const message = parseServerMessage(text);
  if (message.kind === "response" && answers(message, draining.id)) return message.reply;
  throw notMcp("it sent something other than the reply to the request", true);
}

/** An error with no id, on the request's own response, can be about nothing else. */
function answers(response: Message & { kind: "response" }, id: string): boolean {
  return response.id === id || response.id === null;
}
