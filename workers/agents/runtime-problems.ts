// The dashboard asks this too, so it imports nothing of the Worker's.
import type { Provider } from "../providers/schemas.ts";
import type { AgentRow } from "./tables.ts";

export type RuntimeSettings = Pick<AgentRow, "provider" | "model" | "reasoningEffort" | "planMode">;
export type KnownProviders = Pick<Provider, "name" | "kind">[];
type Problem = { code: string; field: keyof RuntimeSettings; problem: string };

/** `opus`, `claude-opus-4-6` and `claude-3-opus-latest`, but not `octopus`. */
const OPUS = /(?:^|[^a-z])opus(?:[^a-z]|$)/i;

export function runtimeProblems(
  { provider, model, reasoningEffort, planMode }: RuntimeSettings,
  providers: KnownProviders,
): Problem[] {
  const kind = providers.find(({ name }) => name === provider)?.kind;
  if (kind === undefined) {
    const names = providers.map(({ name }) => name).join(", ");
    const problem = `must be one of ${names}. Admins add others under Settings > Models.`;
    return [{ code: "invalid_provider", field: "provider", problem }];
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
  if (model === "") {
    problems.push({
      code: "invalid_model",
      field: "model",
      problem: `is needed, since ${provider} has no default model.`,
    });
  }
  return problems;
}
