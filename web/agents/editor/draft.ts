import { api, unwrap } from "../../api/client.ts";
import { changedFields } from "../../lib/changed-fields.ts";
import { AGENT_COLORS } from "../agent-icon.tsx";
import { type Agent, agentApi } from "../queries.ts";
import { rebaseRules, sortedRules, type ToolRules } from "./tool-rules.ts";

type Setting = "type" | "displayName" | "description" | "icon" | "color" | "system" | "spawnTargets" | "tools";
type Runtime = "provider" | "model" | "reasoningEffort" | "planMode";

export type Draft = Pick<Agent, "name" | "teamName" | Setting | Runtime> & ToolRules;

/** What each part of the form gets. */
export type DraftProps = { draft: Draft; error: Error | null; onEdit(change: Partial<Draft>): void };

export function blankDraft(teamName: string, runtime: Pick<Agent, "provider" | "model">): Draft {
  return {
    name: "",
    teamName,
    type: "technical",
    displayName: "",
    description: "",
    icon: "bot",
    color: AGENT_COLORS[0].value,
    system: "",
    spawnTargets: [],
    tools: [],
    ...runtime,
    reasoningEffort: null,
    planMode: false,
    externalMcpServers: [],
    disabledMcpTools: {},
    allowedMcpTools: {},
    pinnedMcpTools: {},
  };
}

function inOrder(draft: Draft): Draft {
  return {
    ...draft,
    ...sortedRules(draft),
    spawnTargets: draft.spawnTargets.toSorted(),
    tools: draft.tools.toSorted(),
  };
}

export function changesOf(saved: Draft, draft: Draft): Partial<Draft> {
  return changedFields(inOrder(saved), inOrder(draft));
}

export function createAgent(draft: Draft): Promise<Agent> {
  return unwrap(api.agents.$post({ json: { ...draft, displayName: draft.displayName.trim() || undefined } }));
}

/** Sends only what was edited. A map of rules replaces the stored one, so those edits go onto the latest. */
export async function saveAgent(saved: Draft, draft: Draft): Promise<Agent> {
  const param = { name: saved.name };
  const latest = await unwrap(agentApi.$get({ param }));
  const { teamName, ...edits } = changesOf(saved, draft);
  const rules = rebaseRules(sortedRules(saved), sortedRules(draft), latest);
  const json = changesOf(latest, { ...latest, ...edits, ...rules });
  // A provider that comes alone brings its default model.
  if (json.provider !== undefined) json.model = draft.model;
  const changed = Object.keys(json).length > 0 ? await unwrap(agentApi.$put({ param, json })) : latest;
  return teamName === undefined ? changed : unwrap(agentApi.team.$patch({ param, json: { teamName } }));
}
