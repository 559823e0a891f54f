import { BUILT_IN, NEEDS_DELEGATION } from "../../access/index.ts";
import { awaitsLogin, type Offer, offersTo, pinnedAmong, usableServers } from "../../calls/index.ts";
import { type Entry, loadCatalogs } from "../../catalog/index.ts";
import { asObject } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import type { ToolDefinition } from "../../providers/index.ts";
import { describePlace } from "../place.ts";
import { CONVERSATION } from "./conversation.ts";
import { type AgentWork, spawnTargetsOf } from "./run-access.ts";
import { TOOL_SEARCH } from "./tool-search.ts";

export type Briefing = { system: string; tools: ToolDefinition[] };

/** In characters. A server with more names has them one search away. */
const MOST = { names: 16_000, serverInstructions: 4000 };

const PLAN_MODE = `# Plan mode

You may read, and you can change nothing yet. Look into the task, and then answer with your plan: what you will do, in which order, and how you will check it. The tools that change things appear once the user has accepted it.`;

/** All that a model gets besides the conversation. It is made of the agent's words and the servers' own, never of a record's. */
export async function brief(work: AgentWork): Promise<Briefing> {
  const { runtime, access, setup, journal } = work;
  const offers = await offersTo(runtime.env, access, "tools");
  const external = offers.filter(({ source }) => source !== BUILT_IN);
  const defers = external.flatMap(({ entries }) => entries).length > limits.undeferredExecutionTools;
  const loaded = new Set(journal.fold(CONVERSATION).loadedTools);
  const pinned = new Set(pinnedAmong(access, offers).slice(0, limits.pinnedTools));
  const isLoaded = (entry: Entry): boolean =>
    entry.role !== undefined || loaded.has(entry.wireName) || pinned.has(entry);
  const tools = offers.flatMap(({ entries }) =>
    entries.filter((entry) => !defers || isLoaded(entry)).map(definitionOf),
  );

  const sections = [
    setup.task.profile.instructions,
    describePlace(setup.place),
    access.run?.isPlanning ? PLAN_MODE : describeDelegation(work),
    ...(await serverInstructions(work)),
    defers ? describeDeferred(external) : "",
  ];
  return { system: sections.filter(Boolean).join("\n\n"), tools: defers ? [TOOL_SEARCH, ...tools] : tools };
}

function definitionOf({ wireName, definition: { description, inputSchema } }: Entry): ToolDefinition {
  return { name: wireName, description: String(description ?? ""), inputSchema: asObject(inputSchema) };
}

function describeDelegation(work: AgentWork): string {
  if (!work.access.run?.abilities.has(NEEDS_DELEGATION)) return "";
  const targets = spawnTargetsOf(work).map(({ name, description }) => `- ${name}${description && `: ${description}`}`);
  const how = "They see nothing but your prompt. Several calls of patchbay__spawn_agent in one turn run in parallel.";
  return `# Agents that you can spawn\n\n${how}\n\n${targets.join("\n")}`;
}

async function serverInstructions({ runtime, access }: AgentWork): Promise<string[]> {
  const catalogs = await loadCatalogs(
    runtime.env,
    usableServers(access).filter((server) => !awaitsLogin(server)),
  );
  return catalogs.flatMap(([{ name }, { overview }]) => {
    const text = overview?.instructions?.slice(0, MOST.serverInstructions).toWellFormed();
    return text ? `# What the server "${name}" says of itself\n\n${text}` : [];
  });
}

function describeDeferred(offers: Offer[]): string {
  let room = MOST.names;
  const lines = offers.map(({ source, entries }) => {
    const names = entries.map(({ wireName }) => wireName).join(" ");
    if (names.length > room) return `${entries.length} tools of ${source.name}: search for "server:${source.name}".`;
    room -= names.length;
    return names;
  });
  return `# Deferred tools\n\nThese exist by name only. Load one with ToolSearch, and you can call it from your next turn.\n\n${lines.join("\n")}`;
}
