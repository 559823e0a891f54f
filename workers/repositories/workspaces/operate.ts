import { and, eq } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, changedMeanwhile, explainFault } from "../../platform/errors.ts";
import {
  askRunner,
  type ChangesRequest,
  type Operation,
  type OperationAnswer,
  type OperationName,
  type OperationRequest,
  type OutputOf,
  type RestoreRequest,
  RunnerError,
  type Saved,
} from "../../runner/index.ts";
import { workspaces } from "../tables.ts";
import { packKey, sendPacks, storePack } from "./packs.ts";
import { findOwnWorkspace, isLive, type ReadyWorkspace } from "./records.ts";

/** Each further try means that another call has saved in the meantime. */
const TRIES = 8;
const LOST = "The runner lost its disk just then, and the workspace is as it was at its last save.";

/**
 * Does one thing in a workspace of the member's, restoring it first if need be. What that has changed is in R2 before
 * this returns, unless `problem` says why not. Aborting `signal` ends a command.
 */
export async function operate<Name extends OperationName>(
  env: Env,
  member: Member,
  id: string,
  operation: Operation<Name>,
  signal?: AbortSignal,
): Promise<{ output: OutputOf<Name>; problem?: string }> {
  for (let tries = 1; ; tries++) {
    const row = await findOwnWorkspace(env, member, id);
    const json: OperationRequest = { saved: savedOf(row), operation };
    try {
      const request = { json, ...(signal && { signal }) };
      const answer = await askRunner<OperationAnswer<Name>>(env, member, `/workspaces/${id}/operations`, request);
      const unsaved =
        answer.snapshot === row.snapshot ? undefined : await save(env, member, id, answer.snapshot).catch(whyUnsaved);
      return { output: answer.output, problem: answer.problem ?? unsaved };
    } catch (error) {
      if (!isNotRestored(error) || tries === TRIES) throw error;
      await restore(env, member, row);
    }
  }
}

export async function notePush(env: Env, id: string, pushedCommit: string): Promise<void> {
  await database(env).update(workspaces).set({ pushedCommit }).where(eq(workspaces.id, id));
}

async function restore(env: Env, member: Member, row: ReadyWorkspace): Promise<void> {
  if (!(await sendPacks(env, member, row))) return;
  const json: RestoreRequest = { saved: savedOf(row), roots: row.roots };
  await askRunner(env, member, `/workspaces/${row.id}/restore`, { json });
}

/**
 * Needs no lock. The runner packs only a copy that has been at the saved snapshot, and the row moves on only from that
 * same snapshot, so a save never replaces one that it does not follow from.
 */
async function save(env: Env, member: Member, id: string, including: string): Promise<undefined> {
  for (let tries = 1; tries <= TRIES; tries++) {
    const row = await findOwnWorkspace(env, member, id);
    if (row.snapshot === including) return;
    const changesId = crypto.randomUUID();
    const json: ChangesRequest = { saved: savedOf(row), including };
    const { snapshot } = await storePack(env, member, packKey(row, changesId), {
      path: `/workspaces/${id}/changes`,
      json,
    });
    // If a later snapshot is the saved one, that has all of this.
    const isNews = snapshot !== row.snapshot;
    const hasMoved = isNews && (await moveOn(env, row, { snapshot, changesId }));
    const unneeded = hasMoved ? row.changesId : changesId;
    if (unneeded !== null) await env.FILES.delete(packKey(row, unneeded));
    if (hasMoved || !isNews) return;
  }
  throw changedMeanwhile("Too many calls are changing the workspace at once.");
}

async function moveOn(env: Env, from: ReadyWorkspace, to: { snapshot: string; changesId: string }): Promise<boolean> {
  const moved = await database(env)
    .update(workspaces)
    .set({ ...to, updatedAt: new Date() })
    .where(and(eq(workspaces.id, from.id), eq(workspaces.snapshot, from.snapshot), isLive))
    .returning({ id: workspaces.id });
  return moved.length > 0;
}

/** The operation itself has happened, so its output is still reported. The next call saves what this could not. */
function whyUnsaved(error: unknown): string {
  if (isNotRestored(error)) return LOST;
  if (error instanceof ApiError) return error.message;
  return explainFault("saving a workspace", error).message;
}

function isNotRestored(error: unknown): boolean {
  return error instanceof RunnerError && error.code === "not_restored";
}

function savedOf({ baseCommit, snapshot }: ReadyWorkspace): Saved {
  return { baseCommit, snapshot };
}
