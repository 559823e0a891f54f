import { UNASSIGNED } from "../defaults.ts";
import type { AgentRow, TeamRow } from "../tables.ts";

type AgentSeed = Pick<AgentRow, "name" | "displayName" | "description" | "icon" | "system">;
type TeamSeed = Pick<TeamRow, "name" | "displayName" | "description"> & {
  color: string;
  lead: AgentSeed;
  members: AgentSeed[];
};

const lead = (name: string, displayName: string, system: string): AgentSeed => ({
  name,
  displayName,
  description: system,
  icon: "users",
  system,
});

/** The first is the parent of the others, and its lead may spawn theirs. */
export const BUILT_IN_TEAMS: TeamSeed[] = [
  {
    name: "executive",
    displayName: "Executive",
    description: "Sets direction, and settles what spans several teams.",
    color: "#f59e0b",
    lead: lead("ceo", "CEO", "Routes a goal to the right teams, and settles trade-offs between them."),
    members: [],
  },
  {
    name: "product",
    displayName: "Product",
    description: "Decides what to build, and how to tell that it is done.",
    color: "#3b82f6",
    lead: lead("product-manager", "Product Manager", "Turns a request into requirements that can be tested."),
    members: [],
  },
  {
    name: "engineering",
    displayName: "Engineering",
    description: "Builds, reviews and ships changes.",
    color: "#10b981",
    lead: lead("engineering-lead", "Engineering Lead", "Plans a change, divides it, and answers for the result."),
    members: [],
  },
  {
    name: "quality",
    displayName: "Quality",
    description: "Finds out whether a change works.",
    color: "#ef4444",
    lead: lead("qa-lead", "QA Lead", "Plans tests by risk, and gives a verdict on a release."),
    members: [],
  },
  {
    name: "design",
    displayName: "Design",
    description: "Shapes flows, screens and their words.",
    color: "#ec4899",
    lead: lead("design-lead", "Design Lead", "Designs and reviews flows, with all of their states."),
    members: [],
  },
  {
    name: "meta",
    displayName: "Meta — Builders",
    description: "Builds and maintains the agents and teams themselves.",
    color: "#8b5cf6",
    lead: lead("team-builder-agent", "Team Builder", "Designs agents and teams with the least access that they need."),
    members: [],
  },
  {
    name: UNASSIGNED,
    displayName: "Unassigned",
    description: "Holds new and imported agents until they have a team.",
    color: "#64748b",
    lead: lead("unassigned-coordinator", "Unassigned Coordinator", "Reviews new agents, and proposes a team for each."),
    members: [],
  },
];
