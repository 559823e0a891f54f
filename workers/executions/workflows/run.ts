import type { Access } from "../../access/index.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { startChildOfCall } from "../delegation.ts";
import { resolvePlace } from "../place.ts";
import type { RuntimeOverrides } from "../schemas.ts";
import { startRoot } from "../start.ts";
import { castOf } from "./cast.ts";
import { sentenceOf } from "./findings.ts";
import { checkInput } from "./inputs.ts";
import { findWorkflow } from "./records.ts";
import type { WorkflowRun } from "./schemas.ts";
import type { WorkflowTask } from "./task.ts";

/** For a member, an MCP client that is no agent, or a chat's own assistant. Returns the execution's id. */
export async function runWorkflow(env: Env, access: Access, run: WorkflowRun): Promise<string> {
  if (access.agent !== undefined)
    throw new ApiError(403, "not_spawn_target", "An agent starts only its spawn targets.");
  if (access.run !== undefined)
    return startChildOfCall(env, access, run, (chat) => workflowTask(env, access, run, chat));
  const task = await workflowTask(env, access, run);
  return startRoot(env, access, task, { place: await resolvePlace(env, access.member, run), budget: run.limits });
}

/** Agents and servers may have changed since it was saved, so they are checked again. */
async function workflowTask(
  env: Env,
  access: Access,
  run: WorkflowRun,
  chat?: RuntimeOverrides,
): Promise<WorkflowTask> {
  const { id, name, version, definition } = await findWorkflow(env, access.member, run.workflowId);
  const input = checkInput(definition, run.input ?? {});
  const { cast, findings } = await castOf(env, access, definition, chat);
  const errors = findings.map(sentenceOf);
  if (errors.length > 0) {
    throw new ApiError(400, "invalid_workflow", `The workflow cannot run. ${errors[0]}`).withDetails({ errors });
  }
  return { kind: "workflow", workflowId: id, workflowName: name, workflowVersion: version, definition, input, ...cast };
}
