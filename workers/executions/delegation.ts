import type { Access } from "../access/index.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, invalidField, notFound } from "../platform/errors.ts";
import { callingRun, spawnTargetsOf } from "./agent/run-access.ts";
import type { Report } from "./content.ts";
import { PROGRESS } from "./progress.ts";
import type { DirectRun, PlaceChoice, RuntimeOverrides } from "./schemas.ts";
import type { Task } from "./setup.ts";
import { agentTask, reportOfChild, requireSession, runDirectly, startChild } from "./start.ts";
import { executionOf } from "./stub.ts";
import { hasEnded } from "./tables.ts";
import { findOwn } from "./views.ts";
import { Pause } from "./work.ts";

// What the built-in tools do, for an execution and for an MCP client alike.

/** Clients give up at 60 s. */
const CLIENT_PATIENCE_MS = 45_000;

export async function spawnFor(env: Env, access: Access, name: string, run: DirectRun): Promise<string> {
  if (access.run === undefined) {
    requireSpawnTarget(access, name);
    return runDirectly(env, access, name, run);
  }
  return startChildOfCall(env, access, run, async (chat) => {
    requireSpawnTarget(access, name);
    const previousId = run.session_id ? await requireSession(env, access, run.session_id) : undefined;
    return { ...(await agentTask(env, access, name, run.prompt, { chat })), previousId };
  });
}

/** The one child of an execution's call. `taskOf` gets the chat's layer of runtime settings. */
export async function startChildOfCall(
  env: Env,
  access: Access,
  run: PlaceChoice,
  taskOf: (chat: RuntimeOverrides) => Promise<Task>,
): Promise<string> {
  const { work, callId } = callingRun(access);
  // A call that waits for its child is made again at each wake.
  const known = work.journal.fold(PROGRESS).children.get(callId);
  if (known !== undefined && (await executionOf(env, known).report()) !== undefined) return known;

  if (run.repo_path || run.workspace_id) {
    throw invalidField(
      run.repo_path ? "repo_path" : "workspace_id",
      "leave it out: a spawned agent works where you do.",
    );
  }
  // A plan that has been accepted is not asked for again further down.
  return startChild(work, callId, await taskOf({ ...work.setup.chat?.overrides, planMode: null }));
}

/** An execution pauses until the other has ended. A client waits for a while, and hears what the other waits for. */
export async function followFor(env: Env, access: Access, id: string): Promise<Report> {
  if ((await findOwn(env, access, id)) === undefined) throw notFound("execution");
  if (access.run === undefined) {
    const report = await executionOf(env, id).report(CLIENT_PATIENCE_MS);
    if (report === undefined) throw notFound("execution");
    return report;
  }
  const { work } = callingRun(access);
  const report = await reportOfChild(work, id);
  if (!hasEnded(report.status)) throw new Pause(report.waitingFor);
  work.journal.append({ type: "child.reported", executionId: id });
  return report;
}

export async function cancelFor(env: Env, access: Access, id: string): Promise<boolean> {
  if ((await findOwn(env, access, id)) === undefined) throw notFound("execution");
  return executionOf(env, id).cancel();
}

function requireSpawnTarget(access: Access, name: string): void {
  const { agent, run, snapshot } = access;
  const allowed = run
    ? spawnTargetsOf(callingRun(access).work).map((target) => target.name)
    : [...snapshot.agents.values()]
        .filter(({ id }) => agent?.spawnTargetIds.includes(id) ?? true)
        .map((each) => each.name);
  if (allowed.includes(name)) return;
  const message = `agent_name: is not among the agents that you may spawn, which are: ${allowed.join(", ") || "none"}.`;
  throw new ApiError(403, "not_spawn_target", message, "agent_name");
}
