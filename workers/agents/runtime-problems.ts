// The dashboard asks this too, so it imports nothing of the Worker's.
import { findProvider, PROVIDER_NAMES } from "../providers/index.ts";
import type { AgentRow } from "./tables.ts";

export type RuntimeSettings = Pick<AgentRow, "provider" | "model" | "reasoningEffort" | "planMode">;
type Problem = { code: string; field: keyof RuntimeSettings; problem: string };

/** `opus`, `claude-opus-4-6` and `claude-3-opus-latest`, but not `octopus`. */
const OPUS = /(?:^|[^a-z])opus(?:[^a-z]|$)/i;

export function runtimeProblems({ provider, model, reasoningEffort, planMode }: RuntimeSettings): Problem[] {
  const kind = findProvider(provider)?.kind;
  if (kind === undefined) {
    return [{ code: "invalid_provider", field: "provider", problem: `must be ${PROVIDER_NAMES.join(" or ")}.` }];
  }

  const problems: Problem[] = [];
  if (planMode && kind !== "anthropic") {
    problems.push({ code: "plan_mode_claude_only", field: "planMode", problem: "needs Claude as the provider." });
  }
  if (reasoningEffort === "max" && !(kind === "anthropic" && OPUS.test(model))) {
    problems.push({
      code: "max_reasoning_opus_only",
      field: "reasoningEffort",
      problem: "max needs a Claude Opus model.",
    });
  }
  return problems;
}
