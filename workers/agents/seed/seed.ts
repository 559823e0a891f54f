import { and, eq } from "drizzle-orm";
import { members } from "../../accounts/tables.ts";
import { database, violates } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { commitChange } from "../../platform/revisions.ts";
import { blankAgent, blankTeam } from "../defaults.ts";
import { storeRows } from "../store-rows.ts";
import { type AgentRow, agents, type TeamRow, teams } from "../tables.ts";
import { BUILT_IN_TEAMS } from "./teams.ts";

/**
 * Gives an organization its built-in teams and agents. Those cannot be deleted, so whoever reads its agents and finds
 * none calls this, be the organization new or from before there were agents. False if it has been deleted.
 */
export async function seedOrganization(env: Env, organizationId: string): Promise<boolean> {
  const owner = await database(env)
    .select({ id: members.id })
    .from(members)
    .where(and(eq(members.organizationId, organizationId), eq(members.role, "owner")))
    .orderBy(members.createdAt)
    .get();
  if (owner === undefined) return false;

  const rows = builtInRows(organizationId, owner.id);
  const statements = [...storeRows(env, agents, rows.agents), ...storeRows(env, teams, rows.teams)];
  await commitChange(env, organizationId, statements).catch((error: unknown) => {
    const anotherWasFirst = violates(error, "UNIQUE", "agents.name");
    if (!anotherWasFirst) throw error;
  });
  return true;
}

function builtInRows(organizationId: string, ownerId: string): { agents: AgentRow[]; teams: TeamRow[] } {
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
