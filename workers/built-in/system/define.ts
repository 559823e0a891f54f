import type { z } from "@hono/zod-openapi";
import type { Access } from "../../access/index.ts";
import { SYSTEM_TOOLS, type SystemTool } from "../../agents/index.ts";
import type { BuiltInTool } from "../../calls/index.ts";
import { abilityOf, callingRun, inlineLength } from "../../executions/index.ts";
import type { Place } from "../../executions/schemas.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import type { JsonObject } from "../../platform/json.ts";
import { operate, ownAccessTo } from "../../repositories/index.ts";
import {
  askRunner,
  type InputOf,
  type OperationName,
  type OutputOf,
  type Reading,
  type ReadingRequest,
  RunnerError,
} from "../../runner/index.ts";
import { defineTool } from "../define.ts";

/** One call of a System Tool. `room` is how much text its result should have. */
export type SystemCall = { env: Env; access: Access; room: number; signal: AbortSignal };

type Declaration<Input extends z.ZodObject> = {
  name: SystemTool;
  description: string;
  input: Input;
  run(call: SystemCall, input: z.infer<Input>): Promise<JsonObject>;
};

/** Of what a result may have before it becomes an artifact. Quoting it as JSON takes the rest. */
const SHARE_OF_INLINE = 0.7;
const HINTS = { destructiveHint: true, idempotentHint: false, openWorldHint: true };

export function defineSystemTool<Input extends z.ZodObject>({ run, ...declaration }: Declaration<Input>): BuiltInTool {
  const { effect } = SYSTEM_TOOLS[declaration.name];
  return defineTool({
    ...declaration,
    ...(effect === "reads" ? { role: effect } : { role: effect === "changes" ? "works" : effect, hints: HINTS }),
    needs: abilityOf(declaration.name),
    run({ env }, access, input) {
      const { work } = callingRun(access);
      return run({ env, access, room: Math.floor(inlineLength(work) * SHARE_OF_INLINE), signal: work.signal }, input);
    },
  });
}

export function placeOf({ access }: SystemCall): Place & { workspaceId: string; branch: string } {
  const { place } = callingRun(access).work.setup;
  if (!place?.workspaceId || !place.branch) throw new Error("A tool that needs a workspace was called without one.");
  return { ...place, workspaceId: place.workspaceId, branch: place.branch };
}

/** The member's right to the workspace is checked at each call. */
export async function inWorkspace<Name extends OperationName>(
  call: SystemCall,
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name> & { notSaved?: string }> {
  const { env, access, signal } = call;
  const { workspaceId } = placeOf(call);
  try {
    const { output, problem } = await operate(env, access.member, workspaceId, { name, input }, signal);
    return { ...output, ...(problem && { notSaved: problem }) };
  } catch (error) {
    // Any operation saves what a command that was cut off has left.
    if (signal.aborted)
      await operate(env, access.member, workspaceId, { name: "status", input: {} }).catch(() => undefined);
    if (!(error instanceof RunnerError && error.refusal.mayHaveRun)) throw error;
    const message =
      "System Tools need the runner, which did not answer. Check whether the call took effect before you repeat it.";
    throw new ApiError(error.status, error.code, message);
  }
}

/** In the workspace if there is one, and otherwise at the head of the repository's branch. */
export async function inPlace<Name extends Reading>(
  call: SystemCall,
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  const { env, access, signal } = call;
  const { place, rootId } = callingRun(access).work.setup;
  if (place === null || place.workspaceId !== null) return inWorkspace(call, name, input);
  const repository = await ownAccessTo(env, access.member, place.repositoryId);
  const json: ReadingRequest = { repository, readerId: rootId, operation: { name, input } };
  return askRunner(env, access.member, "/readings", { json, signal });
}
