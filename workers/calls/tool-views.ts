import {
  type Access,
  allServers,
  BUILT_IN,
  isReadOnly,
  type KnownServer,
  mayUse,
  NEEDS_NO_AGENT,
  type ToolSource,
  usableEntries,
} from "../access/index.ts";
import type { Member } from "../accounts/index.ts";
import { type Catalog, type Entry, fullName, loadCatalog, loadCatalogs, readUnion } from "../catalog/index.ts";
import type { Env } from "../platform/env.ts";
import { asObject } from "../platform/json.ts";
import { canManage, isSharedWith, takesLogins } from "../servers/index.ts";
import { loadBuiltIns } from "./built-in.ts";
import type { CatalogView, ToolGroup } from "./schemas.ts";

const CHARACTERS_PER_TOKEN = 4;

/** The tools that the member can call and an agent can be given, by server. A disabled server is there, with none. */
export async function listToolGroups(env: Env, access: Access): Promise<ToolGroup[]> {
  const { member } = access;
  const catalogs = await loadCatalogs(
    env,
    allServers(access).filter(({ row }) => isSharedWith(member, row)),
  );
  const groupOf = (source: ToolSource, catalog: Catalog): ToolGroup => ({
    serverName: source.name,
    builtIn: source === BUILT_IN,
    enabled: mayUse(access, source),
    tools: usableEntries(access, source, catalog, "tools")
      .filter(({ needs }) => needs !== NEEDS_NO_AGENT)
      .map((tool) => ({
        name: tool.name,
        fullName: fullName(source.name, tool.name),
        description: descriptionOf(tool),
        tokens: tokensOf(tool),
        readOnly: isReadOnly(source, tool),
        pinned: source.row.pinnedTools.includes(tool.name),
      })),
  });
  return [groupOf(BUILT_IN, (await loadBuiltIns()).catalog), ...catalogs.map((listing) => groupOf(...listing))];
}

export function tokensOf({ wireName, definition: { description, inputSchema } }: Entry): number {
  return Math.ceil(JSON.stringify({ name: wireName, description, inputSchema }).length / CHARACTERS_PER_TOKEN);
}

/** All that a server offers, for people to review: what is switched off or withheld too. */
export async function viewCatalog(env: Env, member: Member, server: KnownServer): Promise<CatalogView> {
  const { overview, entries: own } = await loadCatalog(env, server);
  const reviewsAll = takesLogins(server.row) && canManage(member, server.row);
  const entries = reviewsAll ? { ...(await readUnion(env, server)).entries, resources: own.resources } : own;
  const summarize = (entry: Entry): CatalogView["prompts"][number] => ({
    name: entry.name,
    description: descriptionOf(entry),
    problem: entry.problem,
  });
  return {
    instructions: overview?.instructions ?? null,
    tools: entries.tools.map((tool) => viewTool(server, tool)),
    prompts: entries.prompts.map(summarize),
    resources: entries.resources.map(summarize),
    resourceTemplates: entries.resourceTemplates.map(summarize),
  };
}

function viewTool(server: KnownServer, tool: Entry): CatalogView["tools"][number] {
  const annotations = asObject(tool.definition.annotations);
  const title = tool.definition.title ?? annotations.title;
  const readOnly = annotations.readOnlyHint === true;
  return {
    name: tool.name,
    wireName: tool.wireName,
    fullName: fullName(server.name, tool.name),
    title: typeof title === "string" ? title : null,
    description: descriptionOf(tool),
    inputSchema: asObject(tool.definition.inputSchema),
    readOnly,
    destructive: !readOnly && annotations.destructiveHint !== false,
    idempotent: readOnly || annotations.idempotentHint === true,
    tokens: tokensOf(tool),
    enabled: !server.disabledTools.has(tool.name),
    held: tool.isHeld,
    problem: tool.problem,
  };
}

function descriptionOf({ definition: { description } }: Entry): string {
  return typeof description === "string" ? description : "";
}
