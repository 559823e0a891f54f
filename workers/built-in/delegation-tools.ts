import { z } from "@hono/zod-openapi";
import { type Access, NEEDS_DELEGATION } from "../access/index.ts";
import { cancelFor, followFor, spawnFor } from "../executions/index.ts";
import { DirectRun, Prompt } from "../executions/schemas.ts";
import type { Env } from "../platform/env.ts";
import type { JsonObject } from "../platform/json.ts";
import { CREATES, defineTool, OVERWRITES, pick } from "./define.ts";

const ById = z.strictObject({ execution_id: z.string().max(64) });

const spawn = defineTool({
  name: "spawn_agent",
  description:
    "Start an agent on a task. It sees nothing but the prompt. Returns the execution's id, or with wait its result.",
  role: "works",
  hints: { ...CREATES, openWorldHint: true },
  needs: NEEDS_DELEGATION,
  isRepeatable: true,
  input: z.strictObject({
    agent_name: z.string().max(64),
    prompt: Prompt,
    wait: z.boolean().optional().describe("Go on as wait_for_execution does"),
    ...DirectRun.pick({ session_id: true, repo_path: true, workspace_id: true }).shape,
  }),
  async run({ env }, access, { agent_name, wait, ...run }) {
    const id = await spawnFor(env, access, agent_name, run);
    return wait ? follow(env, access, id) : started(env, access, id);
  },
});

const wait = defineTool({
  name: "wait_for_execution",
  description:
    "Wait for an execution that you started, and get its result. If it has not ended by then, call this again.",
  role: "reads",
  needs: NEEDS_DELEGATION,
  input: ById,
  run: ({ env }, access, { execution_id }) => follow(env, access, execution_id),
});

const cancel = defineTool({
  name: "cancel_execution",
  description: "Stop an execution that you started, with all that it started.",
  role: "works",
  hints: OVERWRITES,
  needs: NEEDS_DELEGATION,
  isRepeatable: true,
  input: ById,
  run: async ({ env }, access, { execution_id }) => ({ wasRunning: await cancelFor(env, access, execution_id) }),
});

export const delegationTools = [spawn, wait, cancel];

export function started(env: Env, access: Access, id: string): JsonObject {
  return { execution_id: id, status: "running", link: linkTo(env, access, id) };
}

/** A question is for a person, so the caller learns only where to send them. */
export async function follow(env: Env, access: Access, id: string): Promise<JsonObject> {
  const report = await followFor(env, access, id);
  return {
    execution_id: id,
    ...pick(report, ["status", "errorMessage", "artifacts", "output"]),
    waitingFor: report.waitingFor.map(({ kind }) => kind),
    link: linkTo(env, access, id),
  };
}

function linkTo(env: Env, { member }: Access, id: string): string {
  return `${env.PUBLIC_URL}/o/${member.organizationId}/executions/${id}`;
}
