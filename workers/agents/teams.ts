import { eq } from "drizzle-orm";
import { database } from "../platform/database.ts";
import { ApiError, invalidField, limitReached } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { addAgent, removeAgents, valueAfter } from "./agents.ts";
import { assignTeam } from "./bulk.ts";
import { note, revise } from "./change.ts";
import { blankTeam, UNASSIGNED } from "./defaults.ts";
import { requireManager } from "./rights.ts";
import { membersOf, type Roster, teamLedBy, teamNamed } from "./roster.ts";
import type { MoveOutcome } from "./schemas.ts";
import { type TeamRow, teams } from "./tables.ts";
import type { NewTeam, Retired, Retirement, StaffedTeam, TeamSettings } from "./team-schemas.ts";

/** Adds a team to the roster, from input that `NewTeam` has parsed. Its lead and its parent must be there already. */
export function addTeam(roster: Roster, input: NewTeam, origin: TeamRow["origin"] = "user"): TeamRow {
  const { name, leadAgentName } = input;
  requireRoomFor(roster, name);
  const lead = roster.agents.get(leadAgentName);
  if (lead === undefined) {
    throw invalidField("leadAgentName", `there is no agent named ${JSON.stringify(leadAgentName)}.`);
  }
  if (lead.teamId !== teamNamed(roster, UNASSIGNED).id || teamLedBy(roster, lead)) {
    throw invalidField("leadAgentName", `must be a member of "${UNASSIGNED}". Move "${lead.name}" there first.`);
  }
  requireManager(roster.member, lead);

  const { organizationId, id: ownerId } = roster.member;
  const blank = blankTeam({ organizationId, ownerId, name, origin }, lead.id);
  const team = settingsAfter(roster, blank, input);
  roster.teams.set(name, team);
  note(roster, origin === "import" ? "team.imported" : "team.created", team);
  revise(roster, lead, { teamId: team.id });
  return team;
}

/** Adds a team with a new agent as its lead, and moves members into it. */
export async function addStaffedTeam(
  roster: Roster,
  { team, lead: given, memberAgentNames = [], autoWireSpawnTargets }: StaffedTeam,
): Promise<MoveOutcome & { lead: { name: string; restored: boolean } }> {
  requireRoomFor(roster, team.name);
  const name = given?.name ?? `${team.name}-lead`;
  if (name.length > 64) throw invalidField("lead.name", "must be given, since the team's name is too long to lend.");
  if (roster.agents.has(name)) {
    throw new ApiError(
      409,
      "lead-slug-taken",
      `An agent named "${name}" exists. Name the lead otherwise.`,
      "lead.name",
    );
  }
  const system = given?.system ?? leadInstructions(team);
  const lead = await addAgent(roster, { type: "team", icon: "users", ...given, name, system });
  addTeam(roster, { ...team, leadAgentName: name });
  const moves = assignTeam(roster, { agentNames: memberAgentNames, teamName: team.name, autoWireSpawnTargets });
  return { ...moves, lead: { name, restored: lead.restoredAt !== null } };
}

export function changeTeam(roster: Roster, team: TeamRow, input: TeamSettings): void {
  requireChangeable(roster, team);
  revise(roster, team, settingsAfter(roster, team, input));
}

/** A lead that is left alone goes to `unassigned`. What becomes of other members has to be said. */
export function retireTeam(roster: Roster, team: TeamRow, { deleteAgents, unassignAgents }: Retirement): Retired {
  requireChangeable(roster, team);
  if (deleteAgents && unassignAgents) throw invalidField("unassignAgents", "cannot be combined with deleteAgents.");
  const members = membersOf(roster, team);
  if (members.length > 1 && !deleteAgents && !unassignAgents) {
    const message = "The team still has members. Move them first, or send unassignAgents or deleteAgents.";
    throw new ApiError(409, "team_has_members", message);
  }

  roster.teams.delete(team.name);
  note(roster, "team.deleted", team);
  roster.planned.statements.push(database(roster.env).delete(teams).where(eq(teams.id, team.id)));
  for (const child of roster.teams.values()) {
    if (child.parentId === team.id) revise(roster, child, { parentId: team.parentId });
  }
  const deleted = deleteAgents ? members.filter(({ origin }) => origin !== "system") : [];
  const kept = members.filter((agent) => !deleted.includes(agent));
  removeAgents(roster, deleted);
  for (const agent of kept) revise(roster, agent, { teamId: teamNamed(roster, UNASSIGNED).id });
  return { deletedAgents: deleted.map(({ name }) => name), unassignedAgents: kept.map(({ name }) => name) };
}

function requireRoomFor(roster: Roster, name: string): void {
  if (roster.teams.has(name)) throw new ApiError(409, "name_taken", `A team named "${name}" exists.`, "name");
  if (roster.teams.size >= limits.teamsPerOrganization) {
    throw limitReached(`An organization can have ${limits.teamsPerOrganization} teams. Retire one first.`);
  }
}

function requireChangeable(roster: Roster, team: TeamRow): void {
  if (team.origin === "system") throw new ApiError(403, "built_in", "A built-in team cannot be edited or retired.");
  requireManager(roster.member, team);
}

function settingsAfter(roster: Roster, stored: TeamRow, input: TeamSettings): TeamRow {
  const { parentTeamName } = input;
  return {
    ...stored,
    displayName: input.displayName ?? stored.displayName,
    description: valueAfter(input.description, stored.description, ""),
    mission: valueAfter(input.mission, stored.mission, ""),
    parentId: parentTeamName === undefined ? stored.parentId : parentIdOf(roster, stored, parentTeamName),
  };
}

function parentIdOf(roster: Roster, team: TeamRow, name: string | null): string | null {
  if (!name) return null;
  const parent = roster.teams.get(name);
  if (parent === undefined) throw invalidField("parentTeamName", `there is no team named ${JSON.stringify(name)}.`);
  const parents = new Map(roster.teams.values().map(({ id, parentId }) => [id, parentId]));
  for (let id: string | null | undefined = parent.id; id; id = parents.get(id)) {
    if (id === team.id) throw invalidField("parentTeamName", "a team cannot be placed under itself.");
  }
  return parent.id;
}

function leadInstructions({ displayName, mission }: StaffedTeam["team"]): string {
  return [
    `You lead the team ${displayName}.`,
    mission && `Its mission: ${mission}`,
    "Split each request into parts that one member can finish, and give each part with its goal, its limits and how " +
      "to tell that it is done. Check what comes back against the request. Report what was done, the evidence for " +
      "it, and what is still open.",
  ]
    .filter(Boolean)
    .join("\n\n");
}
