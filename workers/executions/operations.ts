// What a member does to an execution that has started.
import { eq } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import type { Env, Runtime } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import type { Input } from "./schemas.ts";
import { executionOf } from "./stub.ts";
import { executions } from "./tables.ts";
import { deleteExpiredExecutions, expireExecutions } from "./upkeep.ts";
import { ownExecution, visibleExecution } from "./views.ts";

/** An admin may cancel anybody's. */
export async function cancelExecution(env: Env, member: Member, id: string): Promise<void> {
  await visibleExecution(env, member, id);
  if (!(await executionOf(env, id).cancel())) throw new ApiError(409, "ended", "The execution has ended already.");
}

export async function answerExecution(env: Env, member: Member, id: string, input: Input): Promise<void> {
  await ownExecution(env, member, id);
  const refusal = await executionOf(env, id).answer(input);
  if (refusal) throw new ApiError(refusal.status, refusal.code, refusal.message, refusal.field);
}

export async function deleteExecution(runtime: Runtime, member: Member, id: string): Promise<void> {
  const { env } = runtime;
  const { parentId, chatId } = await ownExecution(env, member, id);
  if (parentId !== null || chatId !== null) {
    const whole = chatId === null ? "the execution that started it" : "its chat";
    throw new ApiError(409, "part_of_another", `It is deleted together with ${whole}.`);
  }
  await expireExecutions(env, eq(executions.id, id));
  runtime.waitUntil(deleteExpiredExecutions(env));
}
