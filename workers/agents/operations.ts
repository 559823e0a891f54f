import { isDeepStrictEqual } from "node:util";
import type { Member } from "../accounts/index.ts";
import type { Env } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { addAgent, changeAgent } from "./agents.ts";
import { changeRoster } from "./change.ts";
import { moveAgent } from "./moves.ts";
import { requireManager } from "./rights.ts";
import { agentNamed, membersOf, readRoster, teamNamed } from "./roster.ts";
import type { Agent, AgentSettings, Move, NewAgent } from "./schemas.ts";
import type { Blueprint, NewTeam, Team, TeamSettings } from "./team-schemas.ts";
import { addTeam, changeTeam } from "./teams.ts";
import { presentAgent, presentAgents, presentTeam, presentTeams } from "./views.ts";

// What the routes and the built-in tools both do.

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
): Promise<{ page: Agent[]; nextCursor?: string }> {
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
  return changeRoster(env, member, async (roster) => presentAgent(roster, await addAgent(roster, input)));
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
    return presentAgent(roster, agent);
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

export function updateTeam(env: Env, member: Member, name: string, input: TeamSettings): Promise<Team> {
  return changeRoster(env, member, (roster) => {
    const team = teamNamed(roster, name);
    changeTeam(roster, team, input);
    return presentTeam(roster, team);
  });
}

function requireUnchanged(stored: Agent, input: Partial<Record<keyof Agent, unknown>>): void {
  const field = PROTECTED.find((each) => input[each] !== undefined && !isDeepStrictEqual(input[each], stored[each]));
  if (field === undefined) return;
  const hint = field.startsWith("team") ? ` Use PATCH /api/agents/${stored.name}/team.` : "";
  const problem =
    field === "updatedAt" ? "is not the stored value. Read the agent again." : `cannot be changed by an update.${hint}`;
  throw new ApiError(400, "protected_field", `${field}: ${problem}`, field);
}
