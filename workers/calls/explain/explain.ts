import {
  type Access,
  allServers,
  BUILT_IN,
  type Decision,
  decideFor,
  EXPLANATIONS,
  hasAbility,
  isReadOnly,
  type KnownServer,
  type ToolSource,
} from "../../access/index.ts";
import { type Boundary, boundaryOf } from "../../agents/index.ts";
import { type Catalog, findOwn, loadCatalogs } from "../../catalog/index.ts";
import type { Env } from "../../platform/env.ts";
import { canSee, takesLogins } from "../../servers/index.ts";
import type { ServerRow } from "../../servers/tables.ts";
import { lacksLogin } from "../attempt.ts";
import { loadBuiltIns } from "../built-in.ts";
import { tokensOf } from "../tool-views.ts";
import type { AccessDraft, AgentAccess, ServerAccess } from "./schemas.ts";

type Listings = { builtIn: Catalog; servers: [KnownServer, Catalog][] };

/** What the member would meet on this agent's endpoint, and why. */
export async function explainAgent(env: Env, access: Access, agent: Boundary): Promise<AgentAccess> {
  return explain({ ...access, agent }, await listingsFor(env, access));
}

/** The same for settings that have not been saved. Names that the member cannot see are passed over. */
export async function explainDraft(env: Env, access: Access, draft: AccessDraft): Promise<AgentAccess> {
  const selected = new Set(draft.externalMcpServers);
  const listings = await listingsFor(env, access, draft.selectedOnly ? selected : undefined);
  const catalogs = [listings.builtIn, ...listings.servers.map(([, catalog]) => catalog)];
  const agent = boundaryOf({
    id: "",
    spawnTargetIds: [],
    systemTools: [],
    name: "",
    serverIds: listings.servers.flatMap(([{ id, name }]) => (selected.has(name) ? [id] : [])),
    disabledTools: inOwnNames(catalogs, draft.disabledMcpTools ?? {}),
    allowedTools: inOwnNames(catalogs, draft.allowedMcpTools ?? {}),
    pinnedTools: {},
  });
  return explain({ ...access, agent }, listings);
}

async function listingsFor(env: Env, access: Access, only?: Set<string>): Promise<Listings> {
  const visible = allServers(access).filter(({ name, row }) => (only?.has(name) ?? true) && canSee(access.member, row));
  return { builtIn: (await loadBuiltIns()).catalog, servers: await loadCatalogs(env, visible) };
}

/** As saving would store them. */
function inOwnNames(catalogs: Catalog[], rules: Record<string, string[]>): Record<string, string[]> {
  const given = new Map(Object.entries(rules));
  return Object.fromEntries(
    catalogs.flatMap((catalog) => {
      const names = given.get(catalog.serverName)?.map((name) => findOwn(catalog, "tools", name)?.name ?? name);
      return names ? [[catalog.serverName, names]] : [];
    }),
  );
}

function explain(access: Access & { agent: Boundary }, listings: Listings): AgentAccess {
  const { member, snapshot, agent } = access;
  const builtIn: ServerAccess = {
    serverId: null,
    selected: true,
    ownerName: null,
    credentials: ["member"],
    needsLogin: false,
    ...rulingsOn(access, BUILT_IN, listings.builtIn),
  };
  const servers = listings.servers.map(([server, catalog]) => ({
    serverId: server.id,
    selected: agent.serverIds.has(server.id),
    ownerName: snapshot.memberNames.get(server.row.ownerId) ?? null,
    credentials: credentialsOf(server.row),
    needsLogin: lacksLogin(server),
    ...rulingsOn(access, server, catalog),
  }));
  return { member: { id: member.id, name: snapshot.memberNames.get(member.id) ?? "" }, servers: [builtIn, ...servers] };
}

type Rulings = Pick<ServerAccess, "serverName" | "verdict" | "reason" | "explanation" | "tools">;

function rulingsOn(access: Access, source: ToolSource, catalog: Catalog): Rulings {
  // The rest of the built-in tools follow from the agent's other settings, or exist only in a run.
  const ruled = catalog.entries.tools.filter(({ needs }) => needs === undefined || hasAbility(access, needs));
  const tools = ruled.map((tool) => ({
    name: tool.name,
    readOnly: isReadOnly(source, tool),
    tokens: tokensOf(tool),
    ...inWords(decideFor(access, source, "tools", tool)),
  }));
  const whole = decideFor(access, source);
  // Approvals go by tool, so the reason for allowing a whole server would mislead.
  const ruling =
    whole.verdict === "deny"
      ? inWords(whole)
      : { verdict: "allow" as const, reason: whole.reason, explanation: "The agent may use this server." };
  return { serverName: source.name, ...ruling, tools };
}

function inWords<Given extends Decision>(decision: Given): Given & { explanation: string } {
  return { ...decision, explanation: EXPLANATIONS[decision.reason] };
}

/** A header or a variable may hold no secret, but that is sealed, so each counts as one. */
function credentialsOf(row: ServerRow): ServerAccess["credentials"] {
  const { entered, envNames, granted } = row.keys;
  const hasEntered = row.authType === "apiKey" || row.headerKeys.length + entered.length + envNames.length > 0;
  const holders: ServerAccess["credentials"] = [];
  if (takesLogins(row)) holders.push("member");
  if (hasEntered) holders.push("owner");
  if (granted.length > 0) holders.push("organization");
  return holders;
}
