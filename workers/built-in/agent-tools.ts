import { z } from "@hono/zod-openapi";
import type { Access } from "../access/index.ts";
import { createAgent, listAgents, readAgent, updateAgent } from "../agents/index.ts";
import { type Agent, AgentDefinition, AgentSettings } from "../agents/schemas.ts";
import type { Env } from "../platform/env.ts";
import type { JsonObject } from "../platform/json.ts";
import { CREATES, defineTool, OVERWRITES, pick } from "./define.ts";
import { usableTools } from "./sight.ts";

const SUMMARY = ["name", "displayName", "description", "type", "teamName", "teamRole", "isBuiltIn"] as const;
const DETAILS = [
  "system",
  "spawnTargets",
  "provider",
  "model",
  "reasoningEffort",
  "planMode",
  "tools",
  "externalMcpServers",
  "ownerName",
  "canManage",
] as const;
const RULES = ["disabledMcpTools", "allowedMcpTools", "pinnedMcpTools"] as const;

/** Every client pays for these schemas, so they leave out what only decorates. */
const DECORATION = { icon: true, color: true, personality: true, capabilities: true, canTrigger: true } as const;
const PAGE = 100;

const name = z.string().max(64).describe("The agent's name");

const list = defineTool({
  name: "list_agents",
  description: "List the organization's agents, with each one's purpose and team.",
  role: "reads",
  input: z.strictObject({ cursor: z.string().max(64).optional().describe("The nextCursor of the page before") }),
  async run({ env }, { member }, { cursor }) {
    const { page, nextCursor } = await listAgents(env, member, { cursor, limit: PAGE });
    return { agents: page.map((agent) => pick(agent, SUMMARY)), nextCursor };
  },
});

const read = defineTool({
  name: "get_agent",
  description:
    "Read an agent's instructions, model and tool access. " +
    "Tools that you cannot use yourself are left out of its rules, and counted in unnamedTools.",
  role: "reads",
  input: z.strictObject({ name }),
  run: async ({ env }, access, input) => present(env, access, await readAgent(env, access.member, input.name)),
});

const create = defineTool({
  name: "create_agent",
  description: "Create an agent. It gets no servers but those named. A person must approve this on the Approvals page.",
  role: "changesAgents",
  hints: CREATES,
  input: AgentDefinition.omit(DECORATION),
  run: async ({ env }, access, input) => present(env, access, await createAgent(env, access.member, input)),
});

const update = defineTool({
  name: "update_agent",
  description:
    "Change an agent's settings. Send only what changes: a list or map replaces the stored one whole, " +
    "unnamedTools included. A person must approve this on the Approvals page.",
  role: "changesAgents",
  hints: OVERWRITES,
  input: z.strictObject({ name, ...AgentSettings.omit(DECORATION).shape }),
  run: async ({ env }, access, { name, ...settings }) =>
    present(env, access, await updateAgent(env, access.member, name, settings)),
});

export const agentTools = [list, read, create, update];

async function present(env: Env, access: Access, agent: Agent): Promise<JsonObject> {
  const usable = await usableTools(env, access);
  let unnamedTools = 0;
  const rules = RULES.map((field) => {
    const byServer = Object.entries(agent[field]).map(([serverName, names]) => {
      const named = names.filter((each) => usable.get(serverName)?.has(each));
      unnamedTools += names.length - named.length;
      return [serverName, named];
    });
    return [field, Object.fromEntries(byServer)];
  });
  return {
    ...pick(agent, [...SUMMARY, ...DETAILS]),
    ...Object.fromEntries(rules),
    unnamedTools,
    warnings: agent.warnings,
  };
}
