import { requireAdmin, revokeKeysOfAgents } from "../accounts/index.ts";
import { changedFields } from "../activity/index.ts";
import { endGrantsOfAgents } from "../clients/index.ts";
import { ApiError, invalidField, limitReached } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { note, revise } from "./change.ts";
import { blankAgent, UNASSIGNED } from "./defaults.ts";
import { modelAfter } from "./models.ts";
import { requireManager } from "./rights.ts";
import { type Roster, type RosterAgent, teamLedBy } from "./roster.ts";
import { checkRuntime } from "./runtime.ts";
import type { AgentSettings, NewAgent } from "./schemas.ts";
import type { AgentRow } from "./tables.ts";
import { toolAccessAfter } from "./tool-access.ts";

/** Where an imported agent came from. */
export type Provenance = Partial<Pick<AgentRow, "origin" | "sourceRepoId" | "sourceFile" | "sourceSha">>;

/**
 * Adds an agent to the roster, from input that `NewAgent` has parsed. One that takes a deleted agent's name takes its id
 * and first date too, and nothing else. For agents that name each other, add all, then give them their spawn targets.
 */
export async function addAgent(roster: Roster, input: NewAgent, provenance: Provenance = {}): Promise<RosterAgent> {
  const { name, teamName = UNASSIGNED } = input;
  if (roster.agents.has(name)) throw new ApiError(409, "name_taken", `An agent named "${name}" exists.`, "name");
  if (roster.agents.size >= limits.agentsPerOrganization) {
    throw limitReached(`An organization can have ${limits.agentsPerOrganization} agents. Delete one first.`);
  }
  const team = roster.teams.get(teamName);
  if (team === undefined) throw invalidField("teamName", `there is no team named ${JSON.stringify(teamName)}.`);

  const { organizationId, id: ownerId } = roster.member;
  const blank = blankAgent({ organizationId, ownerId, name, origin: "user" });
  const provider = input.provider ?? blank.provider;
  const model = input.model ?? roster.providers.find((each) => each.name === provider)?.defaultModel ?? "";
  const settings = await settingsAfter(roster, blank, { ...input, provider, model });
  const agent = { ...blank, ...settings, ...provenance, teamId: team.id };
  const former = roster.deletedAgents.get(name);
  if (former) Object.assign(agent, { id: former.id, createdAt: former.createdAt, restoredAt: agent.updatedAt });

  roster.agents.set(name, agent);
  note(roster, agent.origin === "import" ? "agent.imported" : former ? "agent.restored" : "agent.created", agent);
  return agent;
}

/** Changes the settings that are given, judged together with those that stay. */
export async function changeAgent(
  roster: Roster,
  agent: RosterAgent,
  input: AgentSettings,
  provenance: Provenance = {},
): Promise<void> {
  requireManager(roster.member, agent);
  revise(roster, agent, { ...(await settingsAfter(roster, agent, input)), ...provenance });
}

/** Deletes agents softly, and ends all that was granted to them. */
export function removeAgents(roster: Roster, agents: RosterAgent[]): void {
  const { env, member } = roster;
  for (const agent of agents) requireDeletable(roster, agent);
  for (const agent of agents) {
    Object.assign(agent, { teamId: null, deletedAt: new Date(), updatedAt: new Date() });
    roster.agents.delete(agent.name);
    note(roster, "agent.deleted", agent);
  }
  const ids = agents.map(({ id }) => id);
  for (const other of roster.agents.values()) {
    revise(roster, other, { spawnTargetIds: other.spawnTargetIds.filter((id) => !ids.includes(id)) });
  }
  const names = agents.map(({ name }) => name);
  roster.planned.statements.push(...revokeKeysOfAgents(env, member, ids), ...endGrantsOfAgents(env, member, names));
}

function requireDeletable(roster: Roster, agent: RosterAgent): void {
  if (agent.origin === "system") throw new ApiError(403, "built_in", "A built-in agent cannot be deleted.");
  requireManager(roster.member, agent);
  requireNoLead(roster, agent);
}

export function requireNoLead(roster: Roster, agent: RosterAgent): void {
  const team = teamLedBy(roster, agent);
  if (team === undefined) return;
  throw new ApiError(409, "team_lead", `"${agent.name}" leads the team "${team.name}". Give that another lead first.`);
}

async function settingsAfter(roster: Roster, stored: RosterAgent, input: AgentSettings): Promise<RosterAgent> {
  if (input.tools?.length) requireAdmin(roster.member, "give an agent System Tools");
  const agent: RosterAgent = {
    ...stored,
    displayName: input.displayName ?? stored.displayName,
    description: valueAfter(input.description, stored.description, ""),
    type: input.type ?? stored.type,
    icon: input.icon ?? stored.icon,
    color: input.color ?? stored.color,
    system: input.system ?? stored.system,
    personality: valueAfter(input.personality, stored.personality, ""),
    capabilities: valueAfter(input.capabilities, stored.capabilities, []),
    canTrigger: valueAfter(input.canTrigger, stored.canTrigger, []),
    ...modelAfter(stored, input, roster.providers),
    reasoningEffort: valueAfter(input.reasoningEffort, stored.reasoningEffort, null),
    planMode: valueAfter(input.planMode, stored.planMode, false),
    systemTools: [...new Set(valueAfter(input.tools, stored.systemTools, []))],
  };
  const { provider, model, reasoningEffort, planMode } = agent;
  // An agent whose provider has been deleted can still be changed in other ways.
  const isAsBefore = changedFields(stored, { provider, model, reasoningEffort, planMode }).length === 0;
  const [problem] = isAsBefore ? [] : checkRuntime(agent, roster.providers);
  if (problem) throw problem;
  if (input.spawnTargets !== undefined) agent.spawnTargetIds = targetIds(roster, stored, input.spawnTargets ?? []);
  return { ...agent, ...(await toolAccessAfter(roster, stored, input)) };
}

/** A field that is left out stays, and `null` clears it. */
export function valueAfter<Value>(given: Value | null | undefined, stored: Value, cleared: Value): Value {
  return given === undefined ? stored : (given ?? cleared);
}

function targetIds(roster: Roster, agent: RosterAgent, names: string[]): string[] {
  return [...new Set(names)].map((name) => {
    if (name === agent.name) throw invalidField("spawnTargets", "an agent cannot spawn itself.");
    const target = roster.agents.get(name);
    if (target === undefined) throw invalidField("spawnTargets", `there is no agent named ${JSON.stringify(name)}.`);
    return target.id;
  });
}
