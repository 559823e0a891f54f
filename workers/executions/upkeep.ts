import { and, eq, exists, inArray, isNotNull, lte, ne, or, type SQL, sql } from "drizzle-orm";
import { withdrawApprovals } from "../calls/index.ts";
import { approvals } from "../calls/tables.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { inPool } from "../platform/pool.ts";
import { revisions } from "../platform/tables.ts";
import { MINUTE_MS } from "../platform/time.ts";
import { unfinishedIn } from "./admission.ts";
import { deleteArtifacts } from "./artifacts.ts";
import { executionOf } from "./stub.ts";
import { executions } from "./tables.ts";

const PER_TICK = { wakes: 200, deletions: 50 };
const STOPPED_AT_ONCE = 500;
/** For a start that was cut off between the row and the object. */
const START_GRACE_MS = 10 * MINUTE_MS;

/** Those whose alarm may be lost, and those that wait for something which has happened without their hearing of it. */
export function wakeDueExecutions(env: Env): Promise<void> {
  const db = database(env);
  const now = new Date();
  const isSettled = and(
    eq(approvals.executionId, executions.id),
    isNotNull(approvals.openKey),
    or(ne(approvals.state, "pending"), lte(approvals.expiresAt, now)),
  );
  const revision = db
    .select({ revision: revisions.revision })
    .from(revisions)
    .where(eq(revisions.organizationId, executions.organizationId));
  const mayGoOn = or(
    sql`${executions.revision} is not ${revision}`,
    exists(db.select().from(approvals).where(isSettled)),
  );
  return wake(env, or(lte(executions.dueAt, now), and(eq(executions.status, "waiting_for_input"), mayGoOn)));
}

/** After a login. */
export function wakeExecutionsOf(env: Env, memberId: string): Promise<void> {
  return wake(env, and(eq(executions.memberId, memberId), eq(executions.status, "waiting_for_input")));
}

/** Those in mid-step come first. Any that this misses end at their next step, which cron brings about. */
export async function stopExecutionsIn(env: Env, organizationId: string, errorMessage: string): Promise<void> {
  const rows = await database(env)
    .select({ id: executions.id })
    .from(executions)
    .where(unfinishedIn(organizationId))
    .orderBy(ne(executions.status, "running"))
    .limit(STOPPED_AT_ONCE);
  await inPool(rows, "stopping an execution", async ({ id }) => void (await executionOf(env, id).cancel(errorMessage)));
}

/** Hides the executions with all their descendants. `deleteExpiredExecutions` does the rest. */
export function expireExecutions(env: Env, which: SQL): Statement {
  const db = database(env);
  const roots = db.select({ id: executions.id }).from(executions).where(which);
  return db
    .update(executions)
    .set({ expiresAt: new Date(0) })
    .where(inArray(executions.rootId, roots));
}

export async function deleteExpiredExecutions(env: Env): Promise<void> {
  const db = database(env);
  const rows = await db
    .select({ id: executions.id, organizationId: executions.organizationId })
    .from(executions)
    .where(lte(executions.expiresAt, new Date()))
    .orderBy(sql`${executions.dueAt} is null`)
    .limit(PER_TICK.deletions);
  await inPool(rows, "deleting an execution", async (row) => {
    if (!(await executionOf(env, row.id).erase())) return;
    await deleteArtifacts(env, row);
    await withdrawApprovals(env, row, []);
    await db.delete(executions).where(eq(executions.id, row.id));
  });
}

async function wake(env: Env, which: SQL | undefined): Promise<void> {
  const db = database(env);
  const rows = await db
    .select({ id: executions.id, status: executions.status, createdAt: executions.createdAt })
    .from(executions)
    .where(and(isNotNull(executions.dueAt), which))
    .orderBy(executions.dueAt)
    .limit(PER_TICK.wakes);
  await inPool(rows, "waking an execution", async ({ id, status, createdAt }) => {
    const isStuck = status === "queued" && createdAt.getTime() < Date.now() - START_GRACE_MS;
    if (isStuck && (await executionOf(env, id).report()) === undefined) {
      await db.delete(executions).where(eq(executions.id, id));
    } else await executionOf(env, id).wake();
  });
}
