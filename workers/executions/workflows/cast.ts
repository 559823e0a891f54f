import { type Access, BUILT_IN, type KnownServer, serverNamed } from "../../access/index.ts";
import { builtInName, unknownBuiltIns } from "../../agents/index.ts";
import { ownToolNames } from "../../catalog/index.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, invalidField } from "../../platform/errors.ts";
import { providersOf } from "../../providers/index.ts";
import { isSharedWith } from "../../servers/index.ts";
import { readProfile, resolveRuntime } from "../profiles.ts";
import type { RuntimeOverrides } from "../schemas.ts";
import type { Profile, Selection } from "../setup.ts";
import type { AgentNode, Definition } from "./definition.ts";
import { error, type Finding, isError, warning } from "./findings.ts";
import type { Cast } from "./task.ts";

/** What Allen calls the built-in tools. */
const ALLEN = "allen";

/** Each agent node's agent and settings as they are now, and what keeps any of them from running. */
export async function castOf(
  env: Env,
  access: Access,
  { nodes }: Definition,
  chat?: RuntimeOverrides,
): Promise<{ cast: Cast; findings: Finding[] }> {
  const agents = new Map<string, Awaited<ReturnType<typeof readProfile>>>();
  const cast: Cast = { profiles: {}, settings: {} };
  const findings: Finding[] = [];
  for (const [name, node] of Object.entries(nodes)) {
    if (node.type === "human" || node.type === "condition") continue;
    if (!access.snapshot.agents.has(node.agent)) {
      findings.push(error(["nodes", name, "agent"], `there is no agent named "${node.agent}".`));
      continue;
    }
    try {
      const agent = agents.get(node.agent) ?? (await readProfile(env, access, node.agent));
      agents.set(node.agent, agent);
      cast.profiles[node.agent] = agent.profile;
      const selection = await selectionOf(env, access, node, agent.profile);
      const unknown = await unknownBuiltIns(selection.disabledTools?.[BUILT_IN.name] ?? []);
      if (unknown) findings.push(warning(["nodes", name, "agentOverrides", "disabledMcpTools"], unknown));
      const layers = { node: node.agentOverrides ?? undefined, chat, agent: agent.defaults };
      cast.settings[name] = { selection, runtime: await resolveRuntime(env, access, layers) };
    } catch (fault) {
      if (!(fault instanceof ApiError)) throw fault;
      const finding = await findingOf(env, access, name, node, fault);
      // A provider that is not set up is named once.
      if (isError(finding) || !findings.some(({ message }) => message === finding.message)) findings.push(finding);
    }
  }
  return { cast, findings };
}

/** A workflow, like an agent, can be saved before its provider has a key. */
async function findingOf(
  env: Env,
  { member }: Access,
  name: string,
  node: AgentNode,
  fault: ApiError,
): Promise<Finding> {
  const { agentOverrides } = node;
  const isKnown = async (provider: string): Promise<boolean> =>
    (await providersOf(env, member.organizationId)).some((each) => each.name === provider);
  if (fault.code === "provider_not_set_up" && (!agentOverrides?.provider || (await isKnown(agentOverrides.provider)))) {
    return warning(["nodes", name], fault.message);
  }
  if (!agentOverrides || !fault.field) return error(["nodes", name, "agent"], fault.message);
  return error(
    ["nodes", name, "agentOverrides", ...fault.field.split(".")],
    fault.message.replace(`${fault.field}: `, ""),
  );
}

async function selectionOf(env: Env, access: Access, node: AgentNode, { boundary }: Profile): Promise<Selection> {
  // One that the member cannot see reads like one that does not exist.
  function serverOfAgent(name: string, field: string): KnownServer {
    const server = serverNamed(access, name);
    if (server && isSharedWith(access.member, server.row) && boundary.serverIds?.includes(server.id)) return server;
    throw invalidField(field, `the agent "${node.agent}" has no server named "${name}".`);
  }
  const { externalMcpServers, disabledMcpTools } = node.agentOverrides ?? {};
  const serverIds = externalMcpServers?.map((name) => serverOfAgent(name, "externalMcpServers").id);
  const disabledTools = new Map<string, string[]>();
  for (const [name, tools] of Object.entries(disabledMcpTools ?? {})) {
    if (name === BUILT_IN.name || (name === ALLEN && !serverNamed(access, name))) {
      disabledTools.set(BUILT_IN.name, [...(disabledTools.get(BUILT_IN.name) ?? []), ...tools.map(builtInName)]);
    } else {
      const field = `disabledMcpTools.${name}`;
      disabledTools.set(name, await ownToolNames(env, serverOfAgent(name, field), tools, field));
    }
  }
  return { serverIds, disabledTools: Object.fromEntries(disabledTools) };
}
