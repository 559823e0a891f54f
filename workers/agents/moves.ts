import { ApiError } from "../platform/errors.ts";
import { requireNoLead } from "./agents.ts";
import { revise } from "./change.ts";
import { requireManager } from "./rights.ts";
import { leadOf, type Roster, type RosterAgent, teamNamed } from "./roster.ts";
import type { Move } from "./schemas.ts";

/**
 * Anyone may bring an agent of theirs into a team, and only who manages the team may give it another lead. A lead stays
 * where it is until it has been replaced, so no team is ever without one.
 */
export function moveAgent(roster: Roster, agent: RosterAgent, { teamName, teamRole, replaceLead }: Move): void {
  const team = teamNamed(roster, teamName);
  requireManager(roster.member, agent);
  if (teamRole === "lead" && team.leadId === agent.id) return;
  requireNoLead(roster, agent);

  if (teamRole === "lead") {
    requireManager(roster.member, team);
    if (!replaceLead) {
      const message = `"${leadOf(roster, team).name}" leads this team. Send replaceLead to make it a member instead.`;
      throw new ApiError(409, "lead_exists", message, "teamRole");
    }
    revise(roster, team, { leadId: agent.id });
  }
  revise(roster, agent, { teamId: team.id });
}
