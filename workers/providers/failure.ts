/** Why a model gave no turn. The message is for the member, and holds no key. */
export class ModelFailure extends Error {
  /** `passing` is worth another try: a rate limit, an overload, or a connection that broke. */
  readonly kind: "passing" | "context_overflow" | "lasting";
  /** How long the provider asked to be left alone. */
  readonly retryAfterMs: number | undefined;
  /** Of the provider's response, if it gave one. */
  readonly status: number | undefined;

  constructor(kind: ModelFailure["kind"], message: string, answer: { retryAfterMs?: number; status?: number } = {}) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = answer.retryAfterMs;
    this.status = answer.status;
  }
}
