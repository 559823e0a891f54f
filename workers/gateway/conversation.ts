import { Buffer } from "node:buffer";
import { type CallRecord, REGISTER_AFTER_MS } from "../calls/index.ts";
import type { Runtime } from "../platform/env.ts";
import type { JsonObject } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import {
  type Ability,
  type Caller,
  cancelled,
  ErrorCode,
  errorReply,
  type Invocation,
  LOG_LEVELS,
  type Piece,
  type Reply,
  type RequestId,
  type Siphon,
  SLOW_AFTER_MS,
  serialize,
} from "../upstream/index.ts";
import type { Client } from "./client.ts";
import { questionForLegacyClient } from "./eras.ts";
import { EventStream } from "./event-stream.ts";
import { LongResult } from "./long-result.ts";
import { type Answer, jsonResponse } from "./refusal.ts";
import type { Rewriting } from "./result-splitter.ts";

const EVERY_LEVEL = "debug";
/** The platform ends a request 30 s after its client has gone, and the log needs a moment of that. */
const ABANDON_AFTER_MS = 25_000;

/**
 * One forwarded request's way back to its client. The response is plain JSON, which is cheap, unless there is something
 * to say before the reply or the reply is slow: then it becomes a stream.
 */
export class Conversation implements Caller {
  readonly abilities: Ability[];
  readonly logLevel: string | undefined;
  readonly controller = new AbortController();
  siphon: Siphon | undefined;
  readonly #runtime: Runtime;
  readonly #client: Client;
  readonly #id: RequestId;
  readonly #record: CallRecord;
  readonly #response = Promise.withResolvers<Response>();
  readonly #ended = Promise.withResolvers<void>();
  readonly #openQuestions = new Set<string>();
  #stream: EventStream | undefined;
  #longResult: LongResult | undefined;
  #wantedLevel: Promise<string | undefined> | undefined;
  /** Set once a message has to wait for the client's log level, so that later ones stay behind it. */
  #queue: Promise<void> | undefined;
  #whenSlow: (() => void)[] | undefined = [];
  #abandoning: ReturnType<typeof setTimeout> | undefined;
  #isCancelled = false;
  #hasEnded = false;

  constructor(runtime: Runtime, client: Client, id: RequestId, record: CallRecord) {
    this.#runtime = runtime;
    this.#client = client;
    this.#id = id;
    this.#record = record;
    this.abilities = client.abilities;
    const wanted = client.era === "modern" ? client.logLevel : EVERY_LEVEL;
    this.logLevel = client.canStream ? wanted : undefined;
  }

  /** `answering` must not reject. */
  respond(answering: Promise<Answer>): Promise<Response> {
    const client = this.#client;
    const { signal } = client.request;
    const onAbort = (): void => this.#loseClient();
    signal.addEventListener("abort", onAbort);
    const register = (): void => {
      this.#openStream();
      if (client.era === "legacy") client.mailbox.onCancel(this.#id, this.#ended.promise, () => this.#cancel());
    };
    let slow = setTimeout(() => {
      slow = setTimeout(register, REGISTER_AFTER_MS - SLOW_AFTER_MS);
      for (const callback of this.#whenSlow ?? []) callback();
      this.#whenSlow = undefined;
    }, SLOW_AFTER_MS);

    void answering.then((answer) => {
      clearTimeout(slow);
      // Only a full collection frees a signal, and until then its listener would keep the whole call in memory.
      signal.removeEventListener("abort", onAbort);
      this.#inTurn(() => this.#end(answer));
    });
    return this.#response.promise;
  }

  /** Only if the client takes a stream, where half a result can be withdrawn. Undefined has them read whole. */
  streamLongResults(rewriting: Rewriting | undefined): void {
    this.siphon = rewriting && this.#client.canStream ? (piece) => this.#passAhead(piece, rewriting) : undefined;
  }

  hasLeft(): boolean {
    return this.#isCancelled || this.#abandoning !== undefined;
  }

  whenSlow(callback: () => void): boolean {
    return this.#whenSlow?.push(callback) !== undefined;
  }

  notify({ method, params }: Invocation): void {
    const client = this.#client;
    const send = (): void => {
      if (!this.#stream?.isBackedUp) this.#send({ method, params });
    };
    if (method !== "notifications/message") {
      if (client.era === "legacy" || method === "notifications/progress") this.#inTurn(send);
    } else if (client.era === "modern") {
      if (client.logLevel !== undefined && isAtLeast(params.level, client.logLevel)) send();
    } else if (client.canStream) {
      this.#wantedLevel ??= client.mailbox.logLevel().catch(() => undefined);
      this.#queue = Promise.all([this.#wantedLevel, this.#queue]).then(([wanted = EVERY_LEVEL]) => {
        if (isAtLeast(params.level, wanted)) send();
      });
    }
  }

  async ask(question: Invocation): Promise<Reply> {
    const client = this.#client;
    if (client.era === "modern") {
      return errorReply(
        ErrorCode.methodNotFound,
        `${question.method} cannot be put to the client during this request.`,
      );
    }
    const id = crypto.randomUUID();
    const patience = Promise.withResolvers<void>();
    const timer = setTimeout(patience.resolve, limits.answerSeconds * 1000);
    this.#openQuestions.add(id);
    const answer = await client.mailbox.awaitAnswer(id, Promise.race([patience.promise, this.#ended.promise]), () =>
      this.#inTurn(() => this.#send({ id, ...questionForLegacyClient(question) })),
    );
    clearTimeout(timer);
    if (answer !== undefined) this.#openQuestions.delete(id);
    return answer ?? errorReply(ErrorCode.internal, "The client did not answer.");
  }

  async #passAhead({ id, text, isFirst }: Piece, rewriting: Rewriting): Promise<string> {
    await this.#queue;
    if (isFirst || this.#longResult === undefined) {
      this.#longResult?.withdraw();
      this.#longResult = new LongResult({ client: this.#id, upstream: id }, rewriting);
    }
    return this.#longResult.pass(text, () => this.#openStream());
  }

  #inTurn(action: () => void): void {
    if (this.#queue === undefined) action();
    else this.#queue = this.#queue.then(action);
  }

  #send(message: JsonObject): void {
    this.#openStream()?.send(serialize(message));
  }

  #openStream(): EventStream | undefined {
    if (this.#stream !== undefined || this.#hasEnded || !this.#client.canStream) return this.#stream;
    this.#stream = new EventStream(() => this.#loseClient());
    this.#runtime.waitUntil(this.#ended.promise);
    this.#response.resolve(this.#stream.response);
    return this.#stream;
  }

  /** Only in the modern era is that a cancellation. A legacy call runs on, and must not escape the log. */
  #loseClient(): void {
    if (this.#hasEnded || this.#abandoning !== undefined) return;
    this.#abandoning = setTimeout(() => this.#record.abandon(), ABANDON_AFTER_MS);
    if (this.#client.era === "modern") this.#cancel();
    else this.#runtime.waitUntil(this.#ended.promise);
  }

  #cancel(): void {
    if (this.#hasEnded) return;
    this.#isCancelled = true;
    // The client has gone, and the server has yet to be told.
    this.#runtime.waitUntil(this.#ended.promise);
    this.controller.abort(cancelled());
  }

  #end(answer: Answer): void {
    this.#hasEnded = true;
    if (this.#abandoning !== undefined) clearTimeout(this.#abandoning);
    const isSent = this.#longResult?.complete(answer.text) ?? false;
    this.#record.close(Buffer.byteLength(answer.text) + (this.#longResult?.bytes ?? 0));
    this.#ended.resolve();
    if (this.#stream === undefined) {
      this.#response.resolve(jsonResponse(answer));
      return;
    }
    for (const requestId of this.#openQuestions)
      this.#send({ method: "notifications/cancelled", params: { requestId } });
    if (!this.#isCancelled && !isSent) this.#stream.send(answer.text);
    this.#stream.close();
  }
}

export function isAtLeast(level: unknown, wanted: string): boolean {
  return LOG_LEVELS.indexOf(String(level)) >= LOG_LEVELS.indexOf(wanted);
}
