import { z } from "@hono/zod-openapi";
import { DisplayName, tolerating } from "../platform/routing.ts";
import {
  Agent,
  AgentNames,
  AgentSettings,
  AutoWire,
  Description,
  MoveOutcome,
  recordFields,
  Slug,
} from "./agent-schemas.ts";

export const Team = z
  .object({
    ...recordFields,
    mission: z.string(),
    leadAgentName: z.string(),
    parentTeamName: z.string().nullable(),
    memberCount: z.int().describe("The lead included"),
  })
  .openapi("Team");
export type Team = z.infer<typeof Team>;

export const TeamSettings = z.strictObject({
  displayName: DisplayName.optional(),
  description: Description.nullish(),
  mission: Description.nullish(),
  parentTeamName: z.string().max(64).nullish(),
});
export type TeamSettings = z.infer<typeof TeamSettings>;

const TeamDefinition = TeamSettings.required({ displayName: true }).extend({ name: Slug.describe("It never changes") });

export const NewTeam = TeamDefinition.extend({
  leadAgentName: z.string().min(1).max(64).describe("A member of `unassigned`, who moves to the new team"),
}).openapi("NewTeam");
export type NewTeam = z.infer<typeof NewTeam>;

export const TeamChanges = tolerating(TeamSettings, Object.keys(Team.shape), "Ignored").openapi("TeamChanges");

export const StaffedTeam = z.strictObject({
  team: TeamDefinition,
  lead: AgentSettings.extend({ name: Slug.optional() }).optional().describe("A new agent, by default `<team>-lead`"),
  memberAgentNames: AgentNames.optional(),
  autoWireSpawnTargets: AutoWire,
});
export type StaffedTeam = z.infer<typeof StaffedTeam>;

export const StaffedTeamOutcome = MoveOutcome.extend({
  team: Team,
  lead: z.object({ name: z.string(), restored: z.boolean() }),
});

export const Retirement = z.strictObject({
  deleteAgents: z.boolean().optional().describe("Deletes its agents, the lead included. Built-in ones are unassigned"),
  unassignAgents: z.boolean().optional().describe("Moves its agents to `unassigned`"),
});
export type Retirement = z.infer<typeof Retirement>;

export const Retired = z.object({ deletedAgents: z.array(z.string()), unassignedAgents: z.array(z.string()) });
export type Retired = z.infer<typeof Retired>;

export const Blueprint = z.object({
  team: Team,
  agents: z.array(Agent).describe("The lead first"),
  spawnTargetEdges: z.array(z.object({ from: z.string(), to: z.string() })),
});
export type Blueprint = z.infer<typeof Blueprint>;
