import { and, eq } from "drizzle-orm";
import { isAdmin, type Member } from "../accounts/index.ts";
import { members, users } from "../accounts/tables.ts";
import { database, isAmong } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { repositories } from "../repositories/tables.ts";
import { readCallers } from "./callers.ts";
import { modelOf } from "./models.ts";
import { canManage } from "./rights.ts";
import { leadOf, membersOf, type Roster, type RosterAgent } from "./roster.ts";
import type { Agent } from "./schemas.ts";
import { systemToolsOf, unsupportedAmong } from "./system-tools.ts";
import { agents, type TeamRow, type ToolsByServer } from "./tables.ts";
import type { Team } from "./team-schemas.ts";
import { seesGroup } from "./tool-access.ts";

type Names = Map<string | null, string>;

/** The records of some of a roster's agents, with whatever a plan has done to them. */
export async function presentAgents(roster: Roster, chosen: RosterAgent[]): Promise<Agent[]> {
  const { env, member } = roster;
  const [owners, instructions, paths, callersOf] = await Promise.all([
    readOwnerNames(env, member, chosen),
    readInstructions(env, chosen),
    readRepositoryPaths(env, member),
    readCallers(roster),
  ]);
  const agentNames = namesById(roster.agents.values());
  const teamNames = namesById(roster.teams.values());
  const serverNames = namesById(roster.servers.values().filter(({ isVisible }) => isVisible));
  const leadIds = new Set(roster.teams.values().map(({ leadId }) => leadId));
  const visible = (rules: ToolsByServer): ToolsByServer =>
    Object.fromEntries(Object.entries(rules).filter(([serverName]) => seesGroup(roster, serverName)));

  return chosen.map((agent) => ({
    ...presentRecord(member, agent, owners),
    type: agent.type,
    icon: agent.icon,
    color: agent.color,
    system: agent.system ?? instructions.get(agent.id) ?? "",
    personality: agent.personality,
    capabilities: agent.capabilities,
    canTrigger: agent.canTrigger,
    teamName: teamNames.get(agent.teamId) ?? "",
    teamRole: leadIds.has(agent.id) ? "lead" : "member",
    spawnTargets: agent.spawnTargetIds.flatMap((id) => agentNames.get(id) ?? []),
    ...modelOf(agent, roster.providers),
    reasoningEffort: agent.reasoningEffort,
    planMode: agent.planMode,
    tools: agent.systemTools,
    grantedTools: systemToolsOf(agent.systemTools),
    unsupportedTools: unsupportedAmong(agent.systemTools),
    externalMcpServers: agent.serverIds.flatMap((id) => serverNames.get(id) ?? []),
    disabledMcpTools: visible(agent.disabledTools),
    allowedMcpTools: visible(agent.allowedTools),
    pinnedMcpTools: visible(agent.pinnedTools),
    usedBy: canManage(member, agent) ? callersOf(agent) : [],
    sourceRepoId: agent.sourceRepoId,
    sourceRepoPath: paths.get(agent.sourceRepoId) ?? null,
    sourceFile: agent.sourceFile,
    sourceSha: agent.sourceSha,
    restoredAt: agent.restoredAt?.toISOString() ?? null,
  }));
}

export async function presentTeams(roster: Roster, chosen: TeamRow[]): Promise<Team[]> {
  const owners = await readOwnerNames(roster.env, roster.member, chosen);
  const teamNames = namesById(roster.teams.values());
  return chosen.map((team) => ({
    ...presentRecord(roster.member, team, owners),
    mission: team.mission,
    leadAgentName: leadOf(roster, team).name,
    parentTeamName: teamNames.get(team.parentId) ?? null,
    memberCount: membersOf(roster, team).length,
  }));
}

export async function presentAgent(roster: Roster, agent: RosterAgent): Promise<Agent> {
  return (await presentAgents(roster, [agent]))[0] as Agent;
}

export async function presentTeam(roster: Roster, team: TeamRow): Promise<Team> {
  return (await presentTeams(roster, [team]))[0] as Team;
}

/** The stored instructions of a roster's agents, by id. */
async function readInstructions(env: Env, chosen: RosterAgent[]): Promise<Map<string, string>> {
  const ids = chosen.map(({ id }) => id);
  const rows = await database(env)
    .select({ id: agents.id, system: agents.system })
    .from(agents)
    .where(isAmong(agents.id, ids));
  return new Map(rows.map(({ id, system }) => [id, system]));
}

function presentRecord(
  member: Member,
  row: RosterAgent | TeamRow,
  owners: Names,
): Pick<Agent, keyof Agent & keyof Team> {
  return {
    id: row.id,
    name: row.name,
    displayName: row.displayName,
    description: row.description,
    isBuiltIn: row.origin === "system",
    createdBy: row.origin,
    ownerId: row.ownerId,
    ownerName: owners.get(row.ownerId) ?? "",
    canManage: canManage(member, row),
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}

async function readOwnerNames(env: Env, member: Member, records: { ownerId: string }[]): Promise<Names> {
  const ids = records.map(({ ownerId }) => ownerId);
  const rows = await database(env)
    .select({ id: members.id, name: users.name })
    .from(members)
    .innerJoin(users, eq(users.id, members.userId))
    .where(and(eq(members.organizationId, member.organizationId), isAmong(members.id, ids)));
  return namesById(rows);
}

async function readRepositoryPaths(env: Env, member: Member): Promise<Names> {
  const theirs = isAdmin(member) ? undefined : eq(repositories.ownerId, member.id);
  const rows = await database(env)
    .select({ id: repositories.id, name: repositories.url })
    .from(repositories)
    .where(and(eq(repositories.organizationId, member.organizationId), theirs));
  return namesById(rows);
}

function namesById(rows: Iterable<{ id: string; name: string }>): Names {
  return new Map(Array.from(rows, ({ id, name }) => [id, name]));
}
