import type { Runtime } from "../../platform/env.ts";
import { isObject, type JsonObject } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import {
  type Caller,
  cancelled,
  capture,
  connectionLost,
  ErrorCode,
  errorReply,
  type Invocation,
  type Outcome,
  type Piece,
  type Reply,
  type Session,
  type Siphon,
  type UpstreamRequest,
} from "../../upstream/index.ts";
import { answerInputRounds } from "../input-rounds.ts";

/** How one of the caller's requests ends: with the server's reply, or with its open questions by key. */
export type Step = { outcome: Outcome<Reply> } | { questions: Record<string, Invocation> };

/** The caller's request that waits for the next step. */
type Listener = Pick<Caller, "notify" | "siphon">;

/** Questions that a server asks together arrive one by one, and should cost the caller one round. */
const GATHER_MS = 50;
/** They also wait for the end of a long message, whose start is with the listener, but for 30 s at most. */
const MOST_GATHERINGS = 600;

/** A call to a legacy server that stays open while a modern caller goes away to get an answer. */
export class ParkedCall {
  readonly #controller = new AbortController();
  readonly #questions = new Map<string, { question: Invocation; answer(reply: Reply): void }>();
  readonly #outcome: Promise<Outcome<Reply>>;
  #asked = Promise.withResolvers<void>();
  #listener: Listener | undefined;
  #siphon: Siphon | undefined;
  #isPassing = false;
  #hasEnded = false;

  constructor(
    runtime: Runtime,
    session: Session,
    request: UpstreamRequest,
    caller: Pick<Caller, "abilities" | "logLevel">,
  ) {
    const standIn: Caller = {
      ...caller,
      controller: this.#controller,
      notify: (notification) => this.#listener?.notify(notification),
      siphon: (piece) => this.#passAhead(piece),
      ask: (question) => this.#ask(question),
    };
    this.#outcome = capture(answerInputRounds(runtime, session, request, standIn)).finally(() => {
      this.#hasEnded = true;
    });
  }

  /** Hands over the answers, if any, and waits for the server's next move. A question left unanswered is asked again. */
  async step(answers: JsonObject, listener: Listener): Promise<Step> {
    for (const [key, { answer }] of this.#questions) {
      const result = answers[key];
      if (!isObject(result)) continue;
      this.#questions.delete(key);
      answer({ result });
    }
    if (this.#questions.size === 0) this.#asked = Promise.withResolvers();

    this.#listener = listener;
    await Promise.race([this.#outcome, this.#asked.promise.then(() => this.#gather())]);
    this.#listener = undefined;
    if (this.#hasEnded) return { outcome: await this.#outcome };
    return { questions: Object.fromEntries([...this.#questions].map(([key, { question }]) => [key, question])) };
  }

  abandon(): void {
    const refusal = errorReply(ErrorCode.internal, `The client did not answer within ${limits.answerSeconds} s.`);
    for (const { answer } of this.#questions.values()) answer(refusal);
    this.#controller.abort(cancelled());
  }

  async #gather(): Promise<void> {
    for (let gatherings = 0; gatherings < MOST_GATHERINGS; gatherings++) {
      await scheduler.wait(GATHER_MS);
      if (!this.#isPassing || this.#hasEnded) return;
    }
  }

  /** A message that began while nobody listened is held whole. One whose listener has left has lost its start. */
  async #passAhead(piece: Piece): Promise<string> {
    if (piece.isFirst) this.#siphon = this.#listener?.siphon;
    if (this.#siphon === undefined) return piece.text;
    this.#isPassing = true;
    const rest = await this.#siphon(piece).catch(() => undefined);
    this.#isPassing = !piece.isLast;
    if (rest === undefined || this.#siphon !== this.#listener?.siphon) throw connectionLost();
    return rest;
  }

  #ask(question: Invocation): Promise<Reply> {
    return new Promise((answer) => {
      this.#questions.set(crypto.randomUUID(), { question, answer });
      this.#asked.resolve();
    });
  }
}
