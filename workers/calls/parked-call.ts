import type { Runtime } from "../platform/env.ts";
import { isObject, type JsonObject } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import {
  type Caller,
  cancelled,
  capture,
  ErrorCode,
  errorReply,
  type Invocation,
  type Outcome,
  type Reply,
  type Session,
  type UpstreamRequest,
} from "../upstream/index.ts";
import { answerInputRounds } from "./input-rounds.ts";

/** How one of the caller's requests ends: with the server's reply, or with its open questions by key. */
export type Step = { outcome: Outcome<Reply> } | { questions: Record<string, Invocation> };

/** A call to a legacy server that stays open while a modern caller goes away to get an answer. */
export class ParkedCall {
  readonly #controller = new AbortController();
  readonly #questions = new Map<string, { question: Invocation; answer(reply: Reply): void }>();
  readonly #outcome: Promise<Outcome<Reply>>;
  #asked = Promise.withResolvers<void>();
  #notify: Caller["notify"] | undefined;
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
      notify: (notification) => this.#notify?.(notification),
      ask: (question) => this.#ask(question),
    };
    this.#outcome = capture(answerInputRounds(runtime, session, request, standIn)).finally(() => {
      this.#hasEnded = true;
    });
  }

  /** Hands over the answers, if any, and waits for the server's next move. A question left unanswered is asked again. */
  async step(answers: JsonObject, notify: Caller["notify"]): Promise<Step> {
    for (const [key, { answer }] of this.#questions) {
      const result = answers[key];
      if (!isObject(result)) continue;
      this.#questions.delete(key);
      answer({ result });
    }
    if (this.#questions.size === 0) this.#asked = Promise.withResolvers();

    this.#notify = notify;
    await Promise.race([this.#outcome, this.#asked.promise]);
    this.#notify = undefined;
    if (this.#hasEnded) return { outcome: await this.#outcome };
    return { questions: Object.fromEntries([...this.#questions].map(([key, { question }]) => [key, question])) };
  }

  abandon(): void {
    const refusal = errorReply(ErrorCode.internal, `The client did not answer within ${limits.answerSeconds} s.`);
    for (const { answer } of this.#questions.values()) answer(refusal);
    this.#controller.abort(cancelled());
  }

  #ask(question: Invocation): Promise<Reply> {
    return new Promise((answer) => {
      this.#questions.set(crypto.randomUUID(), { question, answer });
      this.#asked.resolve();
    });
  }
}
