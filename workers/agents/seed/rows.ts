import { blankAgent, blankTeam } from "../defaults.ts";
import type { AgentRow, TeamRow } from "../tables.ts";
import { BUILT_IN_TEAMS } from "./teams.ts";

export function builtInRows(organizationId: string, ownerId: string): { agents: AgentRow[]; teams: TeamRow[] } {
  const identity = { organizationId, ownerId, origin: "system" as const };
  const start = Date.now() - BUILT_IN_TEAMS.length;
  const built = BUILT_IN_TEAMS.map(({ lead: leadSeed, members: memberSeeds, color, ...seed }, index) => {
    const lead: AgentRow = { ...blankAgent({ ...identity, name: leadSeed.name }), ...leadSeed, color, type: "team" };
    const others = memberSeeds.map((each) => ({ ...blankAgent({ ...identity, name: each.name }), ...each, color }));
    // Teams are listed oldest first.
    const team = {
      ...blankTeam({ ...identity, name: seed.name }, lead.id),
      ...seed,
      createdAt: new Date(start + index),
    };
    lead.spawnTargetIds = others.map(({ id }) => id);
    for (const agent of [lead, ...others]) agent.teamId = team.id;
    return { team, lead, others };
  });

  const [top, ...below] = built;
  for (const { team, lead } of below) {
    team.parentId = top?.team.id ?? null;
    top?.lead.spawnTargetIds.push(lead.id);
  }
  return { agents: built.flatMap(({ lead, others }) => [lead, ...others]), teams: built.map(({ team }) => team) };
}
