import { agentNamed, type Roster } from "../roster.ts";

/** How a reply's `created` lists an agent that a plan has added. */
export function createdLabel(roster: Roster, name: string): string {
  return agentNamed(roster, name).restoredAt === null ? name : `${name} (restored)`;
}
