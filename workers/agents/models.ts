import { DEFAULT_MODEL, firstSetUp } from "../providers/index.ts";
import type { Provider } from "../providers/schemas.ts";
import { type RuntimeSettings, runtimeProblems } from "./runtime-problems.ts";
import type { AgentRow } from "./tables.ts";

type Model = Pick<RuntimeSettings, "provider" | "model">;
type Stored = RuntimeSettings & Pick<AgentRow, "origin">;

/** What an agent runs on. A built-in one for which nobody has chosen follows the provider that is set up. */
export function modelOf(agent: Stored, providers: Provider[]): Model {
  const own = { provider: agent.provider, model: agent.model };
  const canRun = providers.some(({ name, isSetUp }) => isSetUp && name === own.provider);
  const other = firstSetUp(providers);
  if (agent.origin !== "system" || !isSame(own, DEFAULT_MODEL) || canRun || other === undefined) return own;
  const instead = { provider: other.name, model: other.defaultModel ?? "" };
  return runtimeProblems({ ...agent, ...instead }, providers).length === 0 ? instead : own;
}

/** What to store after a request. Another provider brings its default model, unless it serves the same vendor's. */
export function modelAfter(stored: Stored, given: Partial<Model>, providers: Provider[]): Model {
  const before = modelOf(stored, providers);
  const provider = given.provider ?? before.provider;
  const [from, to] = [before.provider, provider].map((name) => providers.find((each) => each.name === name));
  const hasSameModels = from === to || (from?.kind === to?.kind && to?.kind !== "openai-compatible");
  const after = { provider, model: given.model ?? (hasSameModels ? null : to?.defaultModel) ?? before.model };
  return isSame(after, before) ? { provider: stored.provider, model: stored.model } : after;
}

function isSame(one: Model, other: Model): boolean {
  return one.provider === other.provider && one.model === other.model;
}
