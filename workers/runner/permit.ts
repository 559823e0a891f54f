import { describeSuspension, findStanding } from "../accounts/index.ts";
import type { Env } from "../platform/env.ts";

export const NEEDS_RUNNER = "Local servers, repositories and System Tools need a runner";
export const NOT_GRANTED = `${NEEDS_RUNNER}, and this organization has none. Ask the operator of this Patchbay for one.`;

/** The operator's change withdraws a permit at once. This is for when that message is lost. */
const TRUST_FOR_MS = 60_000;

/** Whether an organization may run its container. */
export class Permit {
  readonly #env: Env;
  readonly #organizationId: string;
  #validUntil = 0;
  #withdrawals = 0;

  constructor(env: Env, organizationId: string) {
    this.#env = env;
    this.#organizationId = organizationId;
  }

  /** Why it may not, or undefined if it may. */
  async obstacle(): Promise<string | undefined> {
    while (Date.now() >= this.#validUntil) {
      const withdrawals = this.#withdrawals;
      const standing = await findStanding(this.#env, this.#organizationId);
      if (!standing?.hasRunner) return NOT_GRANTED;
      if (standing.suspensionReason !== null) return describeSuspension(standing.suspensionReason);
      // An answer that a withdrawal has overtaken is asked for again.
      if (withdrawals === this.#withdrawals) this.#validUntil = Date.now() + TRUST_FOR_MS;
    }
    return undefined;
  }

  withdraw(): void {
    this.#validUntil = 0;
    this.#withdrawals++;
  }
}
