import { UNASSIGNED } from "../defaults.ts";
import type { TeamRow } from "../tables.ts";
import type { AgentSeed } from "./instructions.ts";
import {
  ceo,
  designLead,
  engineeringLead,
  productManager,
  qaLead,
  teamBuilder,
  unassignedCoordinator,
} from "./leads.ts";
import { codeReviewer, connectionDoctor, incidentInvestigator, researcher, testWriter } from "./specialists.ts";

type TeamSeed = Pick<TeamRow, "name" | "displayName" | "description"> & {
  color: string;
  lead: AgentSeed;
  members: AgentSeed[];
};

/** The first is the parent of the others, and its lead may spawn theirs. */
export const BUILT_IN_TEAMS: TeamSeed[] = [
  {
    name: "executive",
    displayName: "Executive",
    description: "Sets direction, and settles what spans several teams.",
    color: "#f59e0b",
    lead: ceo,
    members: [],
  },
  {
    name: "product",
    displayName: "Product",
    description: "Decides what to build, and how to tell that it is done.",
    color: "#3b82f6",
    lead: productManager,
    members: [researcher],
  },
  {
    name: "engineering",
    displayName: "Engineering",
    description: "Builds, reviews and ships changes.",
    color: "#14b8a6",
    lead: engineeringLead,
    members: [codeReviewer, incidentInvestigator],
  },
  {
    name: "quality",
    displayName: "Quality",
    description: "Finds out whether a change works.",
    color: "#ef4444",
    lead: qaLead,
    members: [testWriter],
  },
  {
    name: "design",
    displayName: "Design",
    description: "Shapes flows, screens and their words.",
    color: "#ec4899",
    lead: designLead,
    members: [],
  },
  {
    name: "meta",
    displayName: "Meta — Builders",
    description: "Builds and maintains the agents, their teams and their tools.",
    color: "#8b5cf6",
    lead: teamBuilder,
    members: [connectionDoctor],
  },
  {
    name: UNASSIGNED,
    displayName: "Unassigned",
    description: "Holds new and imported agents until they have a team.",
    color: "#64748b",
    lead: unassignedCoordinator,
    members: [],
  },
];
