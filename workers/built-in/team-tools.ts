import { z } from "@hono/zod-openapi";
import { createTeam, listTeams, updateTeam } from "../agents/index.ts";
import { AgentNames, NewTeam, TeamSettings } from "../agents/schemas.ts";
import { CREATES, defineTool, OVERWRITES, pick } from "./define.ts";

const SHOWN = [
  "name",
  "displayName",
  "description",
  "mission",
  "leadAgentName",
  "parentTeamName",
  "memberCount",
  "isBuiltIn",
] as const;

const list = defineTool({
  name: "list_teams",
  description: "List the organization's teams of agents, with each one's mission and lead.",
  role: "reads",
  input: z.strictObject({}),
  run: async ({ env }, { member }) => ({ teams: (await listTeams(env, member)).map((team) => pick(team, SHOWN)) }),
});

const create = defineTool({
  name: "create_team",
  description: "Create a team of agents. Create its lead first. A person must approve this on the Approvals page.",
  role: "changesAgents",
  hints: CREATES,
  input: z.strictObject(NewTeam.shape),
  run: async ({ env }, { member }, input) => pick(await createTeam(env, member, input), SHOWN),
});

const update = defineTool({
  name: "update_team",
  description:
    "Rename or describe a team, move agents into it, or change its lead. " +
    "A person must approve this on the Approvals page.",
  role: "changesAgents",
  hints: OVERWRITES,
  input: z.strictObject({
    name: z.string().max(64).describe("The team's name"),
    ...TeamSettings.shape,
    addAgentNames: AgentNames.optional().describe("Agents that move here as members"),
    leadAgentName: z.string().max(64).optional().describe("The new lead. The present one stays as a member"),
  }),
  async run({ env }, { member }, { name, addAgentNames, leadAgentName, ...settings }) {
    return pick(await updateTeam(env, member, name, settings, { addAgentNames, leadAgentName }), SHOWN);
  },
});

export const teamTools = [list, create, update];
