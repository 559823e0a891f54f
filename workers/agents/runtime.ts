import { ApiError } from "../platform/errors.ts";
import { findProvider, PROVIDER_NAMES } from "../providers/index.ts";
import type { AgentRow } from "./tables.ts";

export type RuntimeSettings = Pick<AgentRow, "provider" | "model" | "reasoningEffort" | "planMode">;

/** `opus`, `claude-opus-4-6` and `claude-3-opus-latest`, but not `octopus`. */
const OPUS = /(?:^|[^a-z])opus(?:[^a-z]|$)/i;

/** Why these settings cannot run together, each with its field. None means that they can. */
export function checkRuntime({ provider, model, reasoningEffort, planMode }: RuntimeSettings): ApiError[] {
  const kind = findProvider(provider)?.kind;
  if (kind === undefined) return [refusal("invalid_provider", "provider", `must be ${PROVIDER_NAMES.join(" or ")}.`)];

  const problems: ApiError[] = [];
  if (planMode && kind !== "anthropic") {
    problems.push(refusal("plan_mode_claude_only", "planMode", "needs Claude as the provider."));
  }
  if (reasoningEffort === "max" && !(kind === "anthropic" && OPUS.test(model))) {
    problems.push(refusal("max_reasoning_opus_only", "reasoningEffort", "max needs a Claude Opus model."));
  }
  return problems;
}

function refusal(code: string, field: keyof RuntimeSettings, problem: string): ApiError {
  return new ApiError(400, code, `${field}: ${problem}`, field);
}
