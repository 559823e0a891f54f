import { ApiError } from "../platform/errors.ts";
import { revise } from "./change.ts";
import { moveAgent } from "./moves.ts";
import { canManage, requireManager } from "./rights.ts";
import { agentNamed, leadOf, type Roster, type RosterAgent, teamNamed } from "./roster.ts";
import { checkRuntime } from "./runtime.ts";
import type { BulkModel, BulkOutcome, BulkServers, BulkTeam, MoveOutcome, Skipped } from "./schemas.ts";
import { serverIdsOf } from "./tool-access.ts";

const SKIP_REASONS = new Map<number, Skipped["reason"]>([
  [400, "incompatible-settings"],
  [403, "not-allowed"],
  [404, "not-found"],
  [409, "team-lead"],
]);

export function assignTeam(roster: Roster, { agentNames, teamName, autoWireSpawnTargets }: BulkTeam): MoveOutcome {
  const lead = leadOf(roster, teamNamed(roster, teamName));
  const wires = autoWireSpawnTargets ?? canManage(roster.member, lead);
  if (wires) requireManager(roster.member, lead);

  const { updated: moved, skipped } = forEach(roster, agentNames, (agent) => moveAgent(roster, agent, { teamName }));
  if (wires) {
    const ids = moved.map((name) => agentNamed(roster, name).id);
    revise(roster, lead, { spawnTargetIds: [...new Set([...lead.spawnTargetIds, ...ids])] });
  }
  return { moved, skipped, autoWireSpawnTargets: wires };
}

export function assignModel(roster: Roster, input: BulkModel): BulkOutcome {
  const { agentNames, provider, model, clearIncompatibleSettings } = input;
  if (new Set(agentNames).size < agentNames.length) {
    throw new ApiError(400, "duplicate_agent_names", "agentNames: must name each agent once.", "agentNames");
  }
  const [unusable] = checkRuntime({ provider, model, reasoningEffort: null, planMode: false }, roster.providers);
  if (unusable) throw unusable;

  return forEach(roster, agentNames, (agent) => {
    const problems = checkRuntime({ ...agent, provider, model }, roster.providers);
    if (problems[0] && !clearIncompatibleSettings) throw problems[0];
    const fields = problems.map(({ field }) => field);
    revise(roster, agent, {
      provider,
      model,
      ...(fields.includes("planMode") && { planMode: false }),
      ...(fields.includes("reasoningEffort") && { reasoningEffort: null }),
    });
  });
}

export function giveServers(roster: Roster, { agentNames, serverNames }: BulkServers): BulkOutcome {
  const ids = serverIdsOf(roster, serverNames, "serverNames");
  return forEach(roster, agentNames, (agent) => {
    revise(roster, agent, { serverIds: [...new Set([...agent.serverIds, ...ids])] });
  });
}

/** Acts on each agent that the caller may change. A refusal skips that one alone. */
function forEach(roster: Roster, names: string[], act: (agent: RosterAgent) => void): BulkOutcome {
  const outcome: BulkOutcome = { updated: [], skipped: [] };
  for (const name of new Set(names)) {
    try {
      const agent = agentNamed(roster, name);
      requireManager(roster.member, agent);
      act(agent);
      outcome.updated.push(name);
    } catch (error) {
      const reason = error instanceof ApiError && SKIP_REASONS.get(error.status);
      if (!reason) throw error;
      outcome.skipped.push({ name, reason, code: error.code, message: error.message });
    }
  }
  return outcome;
}
