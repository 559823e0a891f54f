import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { asObject } from "../../workers/platform/json.ts";
import { ErrorCode, LISTS, type RpcRequest } from "../../workers/upstream/protocol.ts";
import { isStream } from "../client/event-stream.ts";
import { JSON_BODY, ModernHeaders, versionOf } from "./headers.ts";
import { type Incoming, readIncoming } from "./incoming.ts";
import { Line, type Sending, type Target } from "./line.ts";
import { listenLegacy, listenModern } from "./listen.ts";
import { Output, peek } from "./output.ts";
import { describeFailure, failureText, relay } from "./replies.ts";

type Ends = { input: Readable; output: Writable; warn(text: string): void };

/** Patchbay answers these itself, and a second one does no harm. */
const REPEATABLE = [
  ...Object.values(LISTS).map(({ method }) => method),
  ...["initialize", "ping", "logging/setLevel", "server/discover", "subscriptions/listen"],
  ...["resources/subscribe", "resources/unsubscribe"],
];

class Bridge {
  readonly #line: Line;
  readonly #output: Output;
  readonly #headers: ModernHeaders;
  readonly #warn: Ends["warn"];
  /** By the JSON of their ids. */
  readonly #open = new Map<string, { isModern: boolean; cancel: AbortController }>();
  readonly #work = new Set<Promise<void>>();
  readonly #closing = new AbortController();
  /** A legacy client's headers, as the handshake settled them. They outlast a restart, since Patchbay stores none. */
  #session: Record<string, string> = {};
  #handshake: Promise<void> | undefined;
  #listening: AbortController | undefined;

  constructor(target: Target, output: Output, warn: Ends["warn"]) {
    this.#line = new Line(target);
    this.#headers = new ModernHeaders(this.#line);
    this.#output = output;
    this.#warn = warn;
  }

  take(incoming: Incoming): void {
    const { only } = incoming;
    if (only?.kind === "notification" && only.method === "notifications/cancelled") {
      const open = this.#open.get(JSON.stringify(only.params.requestId));
      open?.cancel.abort();
      // Over HTTP, a modern request is cancelled by closing it.
      if (open === undefined || open.isModern) return;
    }
    const work = this.#carry(incoming, only?.kind === "request" ? only : undefined);
    if (only?.kind === "request" && only.method === "initialize") this.#handshake = work;
    this.#work.add(work);
    void work.finally(() => this.#work.delete(work));
  }

  /** Stops listening, and waits for the replies that are owed. */
  async finish(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#work);
  }

  async #carry(incoming: Incoming, request: RpcRequest | undefined): Promise<void> {
    const cancel = new AbortController();
    const isModern = request !== undefined && versionOf(request) !== undefined;
    const id = JSON.stringify(request?.id);
    if (request) this.#open.set(id, { isModern, cancel });
    const isListening = request?.method === "subscriptions/listen";
    const signal = isListening ? AbortSignal.any([cancel.signal, this.#closing.signal]) : cancel.signal;
    try {
      await this.#handshake;
      signal.throwIfAborted();
      if (isModern) await this.#carryModern(incoming, request, signal);
      else await this.#carryLegacy(incoming, request, signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#warn(describeFailure(error));
      if (incoming.requests.length > 0) await this.#output.write(failureText(error, incoming));
    } finally {
      if (this.#open.get(id)?.cancel === cancel) this.#open.delete(id);
    }
  }

  async #carryLegacy(incoming: Incoming, request: RpcRequest | undefined, cancelled: AbortSignal): Promise<void> {
    const isHandshake = request?.method === "initialize";
    const headers = { ...JSON_BODY, ...(!isHandshake && this.#session) };
    const repeatable = REPEATABLE.includes(request?.method ?? "");
    const sending: Sending = { method: "POST", headers, body: incoming.text };
    const response = await this.#line.sendPatiently(sending, repeatable, cancelled);
    if (isHandshake) await this.#startSession(response.clone());
    await relay(response, incoming, this.#output);
    if (incoming.only?.kind === "notification" && incoming.only.method === "notifications/initialized") this.#listen();
  }

  async #carryModern(incoming: Incoming, request: RpcRequest, signal: AbortSignal): Promise<void> {
    const sending = (): Sending => ({
      method: "POST",
      headers: { ...JSON_BODY, ...this.#headers.of(request) },
      body: incoming.text,
      signal,
    });
    const send = (): Promise<Response> =>
      this.#line.sendPatiently(sending(), REPEATABLE.includes(request.method), signal);
    let response = await send();
    // With this status the refusal is Patchbay's own, from before the call went anywhere.
    if (response.status === 400 && request.method === "tools/call") {
      const { error } = peek(await response.clone().text());
      if (asObject(error).code === ErrorCode.headerMismatch) {
        await this.#headers.learn(request);
        response = await send();
      }
    }
    if (request.method === "subscriptions/listen" && isStream(response)) {
      await listenModern(this.#line, this.#output, { request, sending: sending(), first: response }, signal);
    } else await relay(response, incoming, this.#output);
  }

  async #startSession(response: Response): Promise<void> {
    const { protocolVersion } = asObject(peek(await response.text()).result);
    const id = response.headers.get("mcp-session-id");
    if (typeof protocolVersion !== "string") return;
    this.#session = { "mcp-protocol-version": protocolVersion, ...(id && { "mcp-session-id": id }) };
  }

  #listen(): void {
    this.#listening?.abort();
    this.#listening = new AbortController();
    const signal = AbortSignal.any([this.#listening.signal, this.#closing.signal]);
    void listenLegacy(this.#line, this.#output, this.#session, signal);
  }
}

/** Carries MCP between a client on stdio and an endpoint of Patchbay, until the client's input ends. */
export async function runBridge(target: Target, { input, output, warn }: Ends): Promise<void> {
  const toClient = new Output(output);
  const bridge = new Bridge(target, toClient, warn);
  readIncoming(input, { onMessage: (each) => bridge.take(each), onRefusal: (reply) => void toClient.write(reply) });
  await once(input, "end");
  await bridge.finish();
}
