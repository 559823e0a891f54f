import type { Env } from "../platform/env.ts";
import type { Usage } from "./conversation.ts";

export type ModelFacts = {
  contextTokens: number;
  /** In US dollars. Null if the price list lacks the model. */
  costOf(usage: Usage): number | null;
};

export async function modelFacts(
  _env: Env,
  _organizationId: string,
  _runtime: { provider: string; model: string },
): Promise<ModelFacts> {
  return { contextTokens: 128_000, costOf: () => null };
}
