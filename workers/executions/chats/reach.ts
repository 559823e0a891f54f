import { type Access, allServers, mayUse } from "../../access/index.ts";
import type { Boundary } from "../../agents/index.ts";
import { takesLogins } from "../../servers/index.ts";
import { NETWORK_ABILITIES, systemAbilities } from "../place.ts";
import type { Reach } from "./schemas.ts";
import type { ChatRow } from "./tables.ts";

export type Scope = Pick<ChatRow, "agentId" | "mentionedAgentIds" | "disabledServerIds" | "networkTools" | "place">;

export function agentsById({ snapshot }: Access): Map<string, Boundary> {
  return new Map(snapshot.agents.values().map((agent) => [agent.id, agent]));
}

/** All that a chat's turns can get at: through its agent, those that were mentioned, and whomever any of them can spawn. */
export function reachOf(access: Access, scope: Scope): Reach {
  const agents = agentsWithin(access, scope);
  const disabled = new Set(scope.disabledServerIds);
  const servers = allServers(access).flatMap((server) => {
    const { id, name, row, login } = server;
    const holder = agents.find(({ serverIds }) => serverIds.has(id));
    if (!mayUse(access, server) || (scope.agentId !== null && holder === undefined)) return [];
    return {
      ...{ id, name, title: row.title, description: row.description, protection: row.protection },
      isOn: !disabled.has(id),
      through: scope.agentId === null || holder?.id === scope.agentId ? null : (holder?.name ?? null),
      login: takesLogins(row) ? (login?.state ?? "signed_out") : null,
    };
  });
  const networkAgents = agents
    .filter(({ systemTools }) => !systemAbilities(systemTools, scope.place).isDisjointFrom(NETWORK_ABILITIES))
    .map(({ name }) => name);
  const isSecure =
    servers.every(({ isOn, protection }) => !isOn || protection === "secure") &&
    !(scope.networkTools && networkAgents.length > 0);
  return { protection: isSecure ? "secure" : "external", servers, networkAgents };
}

/** The chat's own comes first. The assistant can spawn any. */
function agentsWithin(access: Access, { agentId, mentionedAgentIds }: Scope): Boundary[] {
  const all = agentsById(access);
  if (agentId === null) return [...all.values()];
  const ids = new Set([agentId, ...mentionedAgentIds]);
  // A loop over a set also visits what is added during it.
  for (const id of ids) for (const target of all.get(id)?.spawnTargetIds ?? []) ids.add(target);
  return [...ids].flatMap((id) => all.get(id) ?? []);
}
