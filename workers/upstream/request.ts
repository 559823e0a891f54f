import type { Runtime } from "../platform/env.ts";
import { asObject, type JsonObject } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import { unlessAborted } from "../platform/patience.ts";
import { type Ability, abilityFor, canAnswer, carriedToLegacy, namingMissingAbility } from "./abilities.ts";
import { Deadline, type SlowClock } from "./deadline.ts";
import { hasCode } from "./failures.ts";
import { maskReply } from "./masking.ts";
import type { Siphon } from "./message-text.ts";
import type { MirroredArgument } from "./mirrored-headers.ts";
import {
  ErrorCode,
  errorReply,
  type Invocation,
  isListChange,
  META_PREFIX,
  RESOURCE_UPDATED,
  type Reply,
} from "./protocol.ts";
import { labelQuestion, labelQuestionsIn } from "./question-labels.ts";
import type { Session } from "./session.ts";
import type { Ending } from "./shared-session/audience.ts";
import type { Handshake } from "./shared-session/session-store.ts";
import { startReporter } from "./stdio/start-progress.ts";
import { modernMeta, type ServerMessage, sendQuietly, type Wire } from "./wire.ts";

/** Whoever a request is made for, and the way back to them. */
export type Caller = SlowClock & {
  abilities: Ability[];
  /** The lowest level of log message that they may want; none if undefined. */
  logLevel: string | undefined;
  /** Aborted when they cancel, and by the time-out. */
  controller: AbortController;
  notify(notification: Invocation): void;
  /** Never rejects: a caller who cannot answer gives an error reply. */
  ask(question: Invocation): Promise<Reply>;
  /** Set by a caller who can take a long result while it arrives. */
  siphon?: Siphon;
};

export type UpstreamRequest = Invocation & { mirrored?: MirroredArgument[]; isFromModernCaller?: boolean };

/** Sends a caller's request, once, and relays what the server says meanwhile. Throws `UpstreamFailure`. */
export async function requestUpstream(
  runtime: Runtime,
  session: Session,
  request: UpstreamRequest,
  caller: Caller,
): Promise<Reply> {
  const call = new OpenCall(runtime, session, request, caller);
  let reply: Reply | undefined;
  try {
    reply = await call.run();
    if (request.isFromModernCaller) reply = namingMissingAbility(reply, call.missingAbility);
    return labelQuestionsIn(session.connection.serverName, maskReply(session.connection, reply));
  } finally {
    call.end(reply === undefined ? "abandoned" : "answered");
  }
}

class OpenCall {
  /** What a question needed and the caller did not declare. */
  missingAbility: Ability | undefined;
  /** Doubles as the progress token. */
  readonly #id = crypto.randomUUID();
  readonly #runtime: Runtime;
  readonly #session: Session;
  readonly #request: UpstreamRequest;
  readonly #caller: Caller;
  readonly #deadline: Deadline;
  #handshake: Handshake | undefined;
  #isSlow = false;
  #leave: ((ending: Ending) => void) | undefined;

  constructor(runtime: Runtime, session: Session, request: UpstreamRequest, caller: Caller) {
    this.#runtime = runtime;
    this.#session = session;
    this.#request = request;
    this.#caller = caller;
    const seconds = session.connection.timeoutSeconds ?? limits.defaultTimeoutSeconds;
    const onSlow = (): void => {
      this.#isSlow = true;
      this.#attendIfSlow();
    };
    this.#deadline = new Deadline(caller.controller, seconds, onSlow, caller);
  }

  async run(): Promise<Reply> {
    const first = await this.#shakeHands();
    try {
      return await this.#send(first);
    } catch (error) {
      const lostAt = Date.now();
      const second = await this.#replace(first, error);
      // One that another isolate opened earlier may have been lost as well, and says nothing against a new one.
      if ((second.openedAt ?? lostAt) >= lostAt) return this.#send(second);
      return this.#send(second).catch(async (again) => this.#send(await this.#replace(second, again)));
    }
  }

  /** With a lost session the server has turned the request away at the door, so it has not run. */
  #replace(lost: Handshake, error: unknown): Handshake | Promise<Handshake> {
    if (!hasCode(error, "session_lost")) throw error;
    return this.#shakeHands(lost);
  }

  end(ending: Ending): void {
    this.#deadline.clear();
    if (this.#leave !== undefined) this.#leave(ending);
    else if (this.#handshake?.sessionId !== undefined) this.#session.reportEnding?.(ending);
  }

  #shakeHands(lost?: Handshake): Handshake | Promise<Handshake> {
    const { signal } = this.#caller.controller;
    if (this.#session.connection.transport !== "stdio") return this.#session.handshake(signal, lost);
    const report = startReporter(this.#request.params, (notification) => this.#caller.notify(notification));
    const starting = this.#session.handshake(signal, lost, report);
    // The time that a process takes to start is not the call's.
    return starting instanceof Promise ? this.#deadline.pausedFor(starting) : starting;
  }

  async #send(handshake: Handshake): Promise<Reply> {
    this.#handshake = handshake;
    this.#attendIfSlow();
    const wire = this.#session.wire(handshake);
    const { signal } = this.#caller.controller;
    const { method, params, mirrored } = this.#request;
    try {
      return await wire.request(
        { id: this.#id, method, params: { ...params, _meta: this.#meta(wire) } },
        { signal, mirrored, siphon: this.#siphon(), onMessage: (message) => this.#receive(message, wire) },
      );
    } catch (error) {
      // Over HTTP, a modern server takes the closed stream as the cancellation.
      if (signal.aborted && (wire.era === "legacy" || this.#session.connection.transport === "stdio")) {
        const notice = { requestId: this.#id, reason: hasCode(error, "timed_out") ? "Timed out" : "Cancelled" };
        this.#runtime.waitUntil(sendQuietly(wire, { method: "notifications/cancelled", params: notice }));
      }
      throw error;
    }
  }

  /** The time that the caller takes to read is not the server's. */
  #siphon(): Siphon | undefined {
    const { siphon, controller } = this.#caller;
    return siphon && ((piece) => this.#deadline.pausedFor(unlessAborted(controller.signal, siphon(piece))));
  }

  /** The caller's own `_meta`, with Patchbay in the client's place. */
  #meta(wire: Wire): JsonObject {
    const given = asObject(this.#request.params._meta);
    const passed = Object.keys(given).filter((key) => !key.startsWith(META_PREFIX));
    const own: JsonObject = wire.era === "modern" ? modernMeta(this.#caller.abilities, this.#caller.logLevel) : {};
    own.progressToken = this.#id;
    return passed.length === 0 ? own : { ...Object.fromEntries(passed.map((key) => [key, given[key]])), ...own };
  }

  /** Many legacy servers put their questions on the session's shared stream, and then wait: the call turns slow. */
  #attendIfSlow(): void {
    if (!this.#isSlow || this.#handshake?.sessionId === undefined) return;
    this.#leave ??= this.#session.attend(this.#id, (message) => {
      if (this.#handshake) this.#receive(message, this.#session.wire(this.#handshake));
    });
  }

  #receive(message: ServerMessage, wire: Wire): void {
    const { method, params } = message;
    if (message.kind === "request") {
      const answering = this.#answer({ method, params });
      this.#runtime.waitUntil(answering.then((reply) => sendQuietly(wire, { id: message.id, ...reply })));
    } else if (method === "notifications/progress" && params.progressToken === this.#id) {
      this.#deadline.extend();
      const { progressToken } = asObject(this.#request.params._meta);
      if (progressToken !== undefined) this.#caller.notify({ method, params: { ...params, progressToken } });
    } else if (method === "notifications/message" || method === "notifications/elicitation/complete") {
      this.#caller.notify({ method, params });
    } else if (method === RESOURCE_UPDATED) {
      this.#session.reportUpdate?.(String(params.uri));
    } else if (isListChange(message)) {
      this.#session.refreshCatalog();
    }
  }

  async #answer(question: Invocation): Promise<Reply> {
    if (question.method === "ping") return { result: {} };
    const { abilities } = this.#caller;
    if (!canAnswer(abilities, question)) this.missingAbility = abilityFor(question);
    else if (canAnswer(carriedToLegacy(this.#session.connection, abilities), question)) {
      return this.#deadline.pausedFor(this.#caller.ask(labelQuestion(this.#session.connection.serverName, question)));
    }
    return errorReply(ErrorCode.methodNotFound, `The client that made this call does not support ${question.method}.`);
  }
}
