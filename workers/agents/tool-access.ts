import { type Catalog, ownNamesIn, readUnion, splitName } from "../catalog/index.ts";
import { invalidField } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { product } from "../platform/product.ts";
import type { Roster, RosterServer } from "./roster.ts";
import type { AgentSettings } from "./schemas.ts";
import type { AgentRow, ToolsByServer } from "./tables.ts";

type ToolAccess = Pick<AgentRow, "serverIds" | "disabledTools" | "allowedTools" | "pinnedTools">;

const RULES = [
  ["disabledMcpTools", "disabledTools"],
  ["allowedMcpTools", "allowedTools"],
  ["pinnedMcpTools", "pinnedTools"],
] as const;

/** The access after a request. What concerns a server that the caller cannot see is kept as it is stored. */
export async function toolAccessAfter(roster: Roster, stored: ToolAccess, input: AgentSettings): Promise<ToolAccess> {
  const { serverIds, disabledTools, allowedTools, pinnedTools } = stored;
  const access = { serverIds, disabledTools, allowedTools, pinnedTools };
  if (input.externalMcpServers !== undefined) {
    const chosen = serverIdsOf(roster, input.externalMcpServers ?? [], "externalMcpServers");
    const unseen = roster.servers.values().filter(({ id, isVisible }) => !isVisible && serverIds.includes(id));
    const ids = new Set([...chosen, ...unseen.map(({ id }) => id)]);
    if (ids.symmetricDifference(new Set(serverIds)).size > 0) access.serverIds = [...ids];
  }
  for (const [field, column] of RULES) {
    const given = input[field];
    if (given !== undefined) access[column] = await rulesAfter(roster, stored[column], given ?? {}, field);
  }
  if (Object.values(access.pinnedTools).flat().length > limits.pinnedTools) {
    throw invalidField("pinnedMcpTools", `at most ${limits.pinnedTools} tools can be pinned.`);
  }
  return access;
}

export function serverIdsOf(roster: Roster, names: string[], field: string): string[] {
  return names.map((name) => visibleServer(roster, name, field).id);
}

/** Whether the caller may know of this key of an agent's rules. */
export function seesGroup(roster: Roster, serverName: string): boolean {
  return serverName === product.name || roster.servers.get(serverName)?.isVisible === true;
}

export async function catalogOf(roster: Roster, server: RosterServer): Promise<Catalog> {
  const catalog = roster.catalogs.get(server.id) ?? (await readUnion(roster.env, server));
  roster.catalogs.set(server.id, catalog);
  return catalog;
}

async function rulesAfter(
  roster: Roster,
  stored: ToolsByServer,
  given: ToolsByServer,
  field: string,
): Promise<ToolsByServer> {
  if (Object.keys(given).length > limits.ruledServersPerAgent) {
    throw invalidField(field, `can name at most ${limits.ruledServersPerAgent} servers.`);
  }
  if (JSON.stringify(given).length > limits.toolRuleCharacters) {
    throw invalidField(field, `must have at most ${limits.toolRuleCharacters} characters as JSON.`);
  }
  const rules = Object.entries(stored).filter(([serverName]) => !seesGroup(roster, serverName));
  for (const [serverName, names] of Object.entries(given)) {
    rules.push([serverName, await ownNames(roster, serverName, names, field)]);
  }
  return Object.fromEntries(rules);
}

async function ownNames(roster: Roster, serverName: string, names: string[], field: string): Promise<string[]> {
  if (serverName === product.name) return [...new Set(names.map(builtInName))];
  const server = visibleServer(roster, serverName, field);
  if (names.length === 0) return [];
  return ownNamesIn(await catalogOf(roster, server), names, `${field}.${serverName}`);
}

export function builtInName(name: string): string {
  const parts = splitName(name);
  return parts?.serverName === product.name ? parts.rest : name;
}

function visibleServer(roster: Roster, name: string, field: string): RosterServer {
  const server = roster.servers.get(name);
  if (!server?.isVisible) throw invalidField(field, `there is no server named ${JSON.stringify(name)}.`);
  return server;
}
