import { matches } from "../../lib/matches.ts";
import type { Agent, Team } from "../queries.ts";

export const UNASSIGNED = "unassigned";

export type Roster = { teams: Team[]; agents: Agent[] };

/** A team with its agents, the lead first, and the teams under it. */
export type Branch = { team: Team; agents: Agent[]; children: Branch[] };

export function branchesOf({ teams, agents }: Roster): Branch[] {
  const names = new Set(teams.map(({ name }) => name));
  const inOrder = teams.toSorted((a, b) => Number(a.name === UNASSIGNED) - Number(b.name === UNASSIGNED));
  const byParent = Map.groupBy(inOrder, ({ parentTeamName: parent }) => (names.has(parent ?? "") ? parent : null));
  const byTeam = Map.groupBy(agents, ({ teamName }) => teamName);
  const under = (parent: string | null): Branch[] =>
    (byParent.get(parent) ?? []).map((team) => ({
      team,
      agents: (byTeam.get(team.name) ?? []).toSorted(leadFirst),
      children: under(team.name),
    }));
  return under(null);
}

function leadFirst(a: Agent, b: Agent): number {
  return Number(isLead(b)) - Number(isLead(a)) || a.displayName.localeCompare(b.displayName);
}

export function isLead({ teamRole }: Agent): boolean {
  return teamRole === "lead";
}

/** Each team is followed by those under it. */
export function flatten(branches: Branch[]): Branch[] {
  return branches.flatMap((branch) => [branch, ...flatten(branch.children)]);
}

/** The names of the agents that a filter finds. */
export function findAgents({ teams, agents }: Roster, filter: string | undefined): Set<string> {
  const titles = new Map(teams.map(({ name, displayName }) => [name, displayName]));
  const found = agents.filter(({ name, displayName, description, teamName, teamRole, provider, model, ...rest }) =>
    matches(
      filter,
      name,
      displayName,
      description,
      titles.get(teamName),
      teamRole,
      provider,
      model,
      ...rest.externalMcpServers,
    ),
  );
  return new Set(found.map(({ name }) => name));
}

export function titleOf(records: (Agent | Team)[], name: string): string {
  return records.find((record) => record.name === name)?.displayName ?? name;
}
