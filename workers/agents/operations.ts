import { isDeepStrictEqual } from "node:util";
import type { Member } from "../accounts/index.ts";
import type { Env } from "../platform/env.ts";
import { invalidField } from "../platform/errors.ts";
import type { Page } from "../platform/paging.ts";
import { protectedField } from "../platform/sent-back.ts";
import { addAgent, changeAgent } from "./agents.ts";
import { giveServers } from "./bulk.ts";
import { changeRoster } from "./change.ts";
import { moveAgent } from "./moves.ts";
import { requireManager } from "./rights.ts";
import { agentNamed, membersOf, readRoster, teamNamed } from "./roster.ts";
import type { Agent, AgentSettings, BulkOutcome, BulkServers, Move, NewAgent } from "./schemas.ts";
import type { Blueprint, NewTeam, Team, TeamSettings } from "./team-schemas.ts";
import { addTeam, changeTeam } from "./teams.ts";
import { presentAgent, presentAgents, presentTeam, presentTeams } from "./views.ts";
import { withWarnings } from "./warnings.ts";

// What the routes, the built-in tools and other features share.

const PROTECTED: (keyof Agent)[] = [
  "id",
  "name",
  "isBuiltIn",
  "createdBy",
  "ownerId",
  "ownerName",
  "teamName",
  "teamRole",
  "createdAt",
  "updatedAt",
  "restoredAt",
  "sourceRepoId",
  "sourceRepoPath",
  "sourceFile",
  "sourceSha",
];

/** By name, starting after the name `cursor`. */
export async function listAgents(
  env: Env,
  member: Member,
  { cursor = "", limit }: { cursor?: string; limit?: number } = {},
): Promise<Page<Agent>> {
  const roster = await readRoster(env, member);
  const remaining = [...roster.agents.values().filter(({ name }) => name > cursor)];
  const page = await presentAgents(roster, remaining.slice(0, limit));
  return { page, nextCursor: page.length < remaining.length ? page.at(-1)?.name : undefined };
}

export async function readAgent(env: Env, member: Member, name: string): Promise<Agent> {
  const roster = await readRoster(env, member);
  return presentAgent(roster, agentNamed(roster, name));
}

export function createAgent(env: Env, member: Member, input: NewAgent): Promise<Agent> {
  return changeRoster(env, member, async (roster) =>
    withWarnings(roster, input, await presentAgent(roster, await addAgent(roster, input))),
  );
}

export function updateAgent(env: Env, member: Member, name: string, input: AgentSettings): Promise<Agent> {
  return changeRoster(env, member, async (roster) => {
    const agent = agentNamed(roster, name);
    requireManager(member, agent);
    const before = await presentAgent(roster, agent);
    requireUnchanged(before, input);
    // With the stored instructions at hand, sending the same ones again is no change.
    agent.system = before.system;
    await changeAgent(roster, agent, input);
    return withWarnings(roster, input, await presentAgent(roster, agent), before);
  });
}

export function placeAgent(env: Env, member: Member, name: string, move: Move): Promise<Agent> {
  return changeRoster(env, member, (roster) => {
    const agent = agentNamed(roster, name);
    moveAgent(roster, agent, move);
    return presentAgent(roster, agent);
  });
}

export async function listTeams(env: Env, member: Member): Promise<Team[]> {
  const roster = await readRoster(env, member);
  return presentTeams(roster, [...roster.teams.values()]);
}

export async function readTeam(env: Env, member: Member, name: string): Promise<Team> {
  const roster = await readRoster(env, member);
  return presentTeam(roster, teamNamed(roster, name));
}

export async function readBlueprint(env: Env, member: Member, name: string): Promise<Blueprint> {
  const roster = await readRoster(env, member);
  const team = teamNamed(roster, name);
  const agents = await presentAgents(roster, membersOf(roster, team));
  const spawnTargetEdges = agents.flatMap(({ name: from, spawnTargets }) => spawnTargets.map((to) => ({ from, to })));
  return { team: await presentTeam(roster, team), agents, spawnTargetEdges };
}

export function createTeam(env: Env, member: Member, input: NewTeam): Promise<Team> {
  return changeRoster(env, member, (roster) => presentTeam(roster, addTeam(roster, input)));
}

/** With `staffing`, the moves that `placeAgent` would make one by one happen in the same transaction. */
export function updateTeam(
  env: Env,
  member: Member,
  teamName: string,
  input: TeamSettings,
  staffing?: { addAgentNames?: string[]; leadAgentName?: string },
): Promise<Team> {
  const { addAgentNames = [], leadAgentName } = staffing ?? {};
  return changeRoster(env, member, (roster) => {
    const team = teamNamed(roster, teamName);
    // A built-in team can be staffed, though not edited.
    if (staffing === undefined || Object.keys(input).length > 0) changeTeam(roster, team, input);
    for (const name of addAgentNames) moveAgent(roster, agentNamed(roster, name), { teamName });
    if (leadAgentName !== undefined) {
      moveAgent(roster, agentNamed(roster, leadAgentName), { teamName, teamRole: "lead", replaceLead: true });
    }
    return presentTeam(roster, team);
  });
}

/** Refuses unless the member may change each of these agents. For a request that must know before it stores anything. */
export async function requireOwnAgents(env: Env, member: Member, names: string[], field: string): Promise<void> {
  const roster = await readRoster(env, member);
  for (const [index, name] of names.entries()) {
    const agent = roster.agents.get(name);
    if (agent === undefined)
      throw invalidField(`${field}.${index}`, `there is no agent named ${JSON.stringify(name)}.`);
    requireManager(member, agent);
  }
}

export function grantServers(env: Env, member: Member, input: BulkServers): Promise<BulkOutcome> {
  return changeRoster(env, member, (roster) => giveServers(roster, input));
}

function requireUnchanged(stored: Agent, input: Partial<Record<keyof Agent, unknown>>): void {
  const field = PROTECTED.find((each) => input[each] !== undefined && !isDeepStrictEqual(input[each], stored[each]));
  if (field === undefined) return;
  const hint = field.startsWith("team") ? ` Use PATCH /api/agents/${stored.name}/team.` : "";
  const problem =
    field === "updatedAt" ? "is not the stored value. Read the agent again." : `cannot be changed by an update.${hint}`;
  throw protectedField(field, problem);
}
