import { ownToolNames } from "../../catalog/index.ts";
import type { Env } from "../../platform/env.ts";
import type { ServerChanges } from "../../servers/schemas.ts";
import type { ServerRow } from "../../servers/tables.ts";

const TOOL_LISTS = ["disabledTools", "pinnedTools", "autoTools", "manualTools", "readOnlyTools"] as const;

type ToolLists = Pick<ServerRow, (typeof TOOL_LISTS)[number]>;

export const NO_TOOL_RULES: ToolLists = {
  disabledTools: [],
  pinnedTools: [],
  autoTools: [],
  manualTools: [],
  readOnlyTools: [],
};

/** The lists of tools that a request gives, in the server's own names. */
export async function toolRulesIn(
  env: Env,
  server: Pick<ServerRow, "id" | "name">,
  input: ServerChanges,
): Promise<Partial<ToolLists>> {
  const rules: Partial<ToolLists> = {};
  for (const field of TOOL_LISTS) {
    const names = input[field];
    if (names !== undefined) rules[field] = await ownToolNames(env, server, names, field);
  }
  return rules;
}
