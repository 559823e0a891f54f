import type { Boundary } from "../agents/index.ts";

/** Servers and tools, as far as one layer allows them. Without `serverIds` it leaves the choice of servers alone. */
export type Narrowing = Pick<Boundary, "disabledTools" | "allowedTools"> & { serverIds?: Set<string> };

/** The execution that a call belongs to. It can only narrow what its member and its agent may do. */
export type Run = {
  id: string;
  /** The call of the model's that is being made. */
  callId?: string;
  /** The agent as it was at the start, the chat's choice, and the workflow node's. */
  narrowings: Narrowing[];
  /** What the `needs` of built-in tools are held against. */
  abilities: Set<string>;
  isPlanning: boolean;
};

export const NEEDS_EXECUTION = "execution";
export const NEEDS_DELEGATION = "delegation";
/** A client that is bound to no agent, or a chat's own assistant. */
export const NEEDS_NO_AGENT = "no-agent";

export function hasAbility({ run, agent }: { run?: Run; agent?: Boundary }, ability: string): boolean {
  if (run !== undefined) return run.abilities.has(ability);
  if (ability === NEEDS_NO_AGENT) return agent === undefined;
  // Also without spawn targets: a client's list then need not change when the agent gets its first.
  return ability === NEEDS_DELEGATION;
}

/** A System Tool has a switch of its own, so the rules for built-in tools pass it by. */
export function isSystemTool({ needs }: { needs?: string }): boolean {
  return needs !== undefined && ![NEEDS_EXECUTION, NEEDS_DELEGATION, NEEDS_NO_AGENT].includes(needs);
}
