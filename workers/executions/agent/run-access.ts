import {
  type Access,
  type Narrowing,
  NEEDS_DELEGATION,
  NEEDS_EXECUTION,
  NEEDS_NO_AGENT,
  type Run,
} from "../../access/index.ts";
import { asSets } from "../../agents/index.ts";
import { ApiError } from "../../platform/errors.ts";
import { NETWORK_ABILITIES, systemAbilities } from "../place.ts";
import type { AgentTask, Profile, Selection } from "../setup.ts";
import type { Work } from "../work.ts";

export type AgentWork = Work<AgentTask>;
type CallingRun = Run & { callId: string; work: AgentWork };

/** What the execution may use: what it had at the start, and has not lost since. */
export function withRunAccess(work: AgentWork, isPlanning: boolean): AgentWork {
  const { id, task, chat, place, depth, budget } = work.setup;
  const { profile } = task;
  const agent = work.access.snapshot.agents.get(profile.agent?.name ?? "");
  if (agent?.id !== profile.agent?.id) throw new ApiError(409, "agent_deleted", "Its agent has been deleted.");

  const abilities = systemAbilities(profile.systemTools, place).intersection(
    systemAbilities(agent?.systemTools ?? [], place),
  );
  if (chat?.withoutNetwork) for (const ability of NETWORK_ABILITIES) abilities.delete(ability);
  abilities.add(NEEDS_EXECUTION);
  const narrowings = [profile.boundary, chat?.selection ?? {}, task.selection ?? {}].map(narrowingOf);
  const narrowed = { ...work, access: { ...work.access, agent, run: { id, narrowings, abilities, isPlanning } } };
  if (depth < budget.depth && spawnTargetsOf(narrowed).length > 0) abilities.add(NEEDS_DELEGATION);
  if (depth < budget.depth && agent === undefined) abilities.add(NEEDS_NO_AGENT);
  return narrowed;
}

export function spawnTargetsOf({ setup, access: { agent, snapshot } }: AgentWork): Profile["spawnTargets"] {
  return setup.task.profile.spawnTargets.filter(
    ({ id, name }) => snapshot.agents.get(name)?.id === id && (agent?.spawnTargetIds.includes(id) ?? true),
  );
}

/** The access of one call, which leads a built-in tool back to the execution. */
export function accessOfCall(work: AgentWork, callId: string): Access {
  const { run } = work.access;
  if (run === undefined) throw new Error("A call was about to be made with the member's whole access.");
  const calling: CallingRun = { ...run, callId, work };
  return { ...work.access, run: calling };
}

/** For a built-in tool that only an execution has. */
export function callingRun({ run }: Access): CallingRun {
  if (run === undefined || !("work" in run)) throw new Error("A tool that needs an execution was called without one.");
  return run as CallingRun;
}

function narrowingOf({ serverIds, disabledTools = {}, allowedTools = {} }: Selection): Narrowing {
  return {
    serverIds: serverIds && new Set(serverIds),
    disabledTools: asSets(disabledTools),
    allowedTools: asSets(allowedTools),
  };
}
