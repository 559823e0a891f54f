import { product } from "../platform/product.ts";
import { agentHooks } from "./hooks.ts";
import type { Roster } from "./roster.ts";
import type { Agent, AgentSettings } from "./schemas.ts";
import { builtInName } from "./tool-access.ts";

type Warning = NonNullable<Agent["warnings"]>[number];

const RULES = ["disabledMcpTools", "allowedMcpTools", "pinnedMcpTools"] as const;
const MOST_NAMED = 10;

/** The reply to a request, with what was stored as it was asked for, and is probably not what was meant. */
export async function withWarnings(roster: Roster, input: AgentSettings, after: Agent, before?: Agent): Promise<Agent> {
  const warnings: Warning[] = [];
  for (const rule of RULES) {
    const message = await unknownBuiltIns(input[rule]?.[product.name] ?? []);
    if (message !== undefined) warnings.push({ field: `${rule}.${product.name}`, message });
  }
  const { provider, model } = after;
  const hasDefault = roster.providers.some(({ name, defaultModel }) => name === provider && defaultModel !== null);
  if (before && before.provider !== provider && input.model === undefined && !hasDefault) {
    const message = `${provider} has no default model, so the agent keeps ${model}. Give it one that ${provider} serves.`;
    warnings.push({ field: "model", message });
  }
  return warnings.length === 0 ? after : { ...after, warnings };
}

/** Says which of these name no built-in tool. They are not refused, since rules from elsewhere hold such names. */
export async function unknownBuiltIns(names: string[]): Promise<string | undefined> {
  if (names.length === 0) return undefined;
  const known = new Set(await agentHooks.listBuiltInTools?.());
  const unknown = [...new Set(names.map(builtInName)).difference(known)];
  if (unknown.length === 0) return undefined;
  const named = unknown.slice(0, MOST_NAMED).map((name) => JSON.stringify(name));
  const more = unknown.length > MOST_NAMED ? ` and ${unknown.length - MOST_NAMED} more` : "";
  return `No built-in tool is named ${named.join(", ")}${more}, so that has no effect. GET /api/mcp/tools lists them.`;
}
