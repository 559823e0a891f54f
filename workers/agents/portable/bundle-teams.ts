import { ApiError, invalidField } from "../../platform/errors.ts";
import { describeIssue } from "../../platform/routing.ts";
import { UNASSIGNED } from "../defaults.ts";
import { moveAgent } from "../moves.ts";
import { leadOf, type Roster, type RosterAgent, teamLedBy } from "../roster.ts";
import type { TeamRow } from "../tables.ts";
import { NewTeam } from "../team-schemas.ts";
import { addTeam, changeTeam } from "../teams.ts";
import type { BundleEntry } from "./allen.ts";

/** An agent that the import has added. It waits in `unassigned` until the teams are there. */
export type Arrival = BundleEntry & { agent: RosterAgent; teamName: string; spawnTargets: string[] };
export type Founded = BundleEntry & { team: TeamRow; parentTeamName?: string | null };

const Definition = NewTeam.strip();

/** Only an agent of the same import can lead, so no agent that was here before is moved. */
export function foundTeam(roster: Roster, entry: BundleEntry, arrivals: Arrival[]): Founded {
  const { data, error } = Definition.safeParse(entry.fields);
  if (error) throw describeIssue(error.issues[0]);
  const { parentTeamName, ...definition } = data;

  const free = arrivals.filter(({ agent }) => teamLedBy(roster, agent) === undefined);
  const members = free.filter(({ teamName }) => teamName === data.name);
  const named = free.find(({ agent, teamName }) => {
    return agent.name === data.leadAgentName && [data.name, UNASSIGNED].includes(teamName);
  });
  const lead = named ?? members.find(({ fields }) => fields.teamRole === "lead") ?? members[0];
  if (lead === undefined) throw invalidField("leadAgentName", "neither its lead nor a member is among the new agents.");
  if (lead !== named) {
    entry.notes.push(`"${lead.agent.name}" leads it, because "${data.leadAgentName}" is not among its new agents.`);
  }
  const team = addTeam(roster, { ...definition, leadAgentName: lead.agent.name }, "import");
  return { ...entry, team, parentTeamName };
}

export function placeUnderParent(roster: Roster, { team, parentTeamName, notes }: Founded): void {
  try {
    changeTeam(roster, team, { parentTeamName });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    notes.push(`${error.message} It has no parent.`);
  }
}

export function joinTeam(roster: Roster, { agent, teamName, fields, notes }: Arrival): void {
  if (teamLedBy(roster, agent) !== undefined) return;
  const team = roster.teams.get(teamName);
  if (team === undefined) {
    notes.push(`teamName: there is no team named "${teamName}", so it joins "${UNASSIGNED}".`);
    return;
  }
  moveAgent(roster, agent, { teamName });
  if (fields.teamRole === "lead") {
    notes.push(`teamRole: it joins as a member, because "${leadOf(roster, team).name}" leads "${teamName}".`);
  }
}
