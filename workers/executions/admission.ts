import { and, eq, isNotNull, isNull, or, type SQL, sql } from "drizzle-orm";
import { overLimit, readStanding } from "../accounts/index.ts";
import { database, violates } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { tooFast } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { executions } from "./tables.ts";

type NewRow = Omit<typeof executions.$inferInsert, "status" | "expiresAt"> & { expiresAt: SQL };

/** Stores the row of an execution that its member's and its organization's limits leave room for. */
export async function admitExecution(env: Env, row: NewRow, onAdmitted?: () => void): Promise<void> {
  const db = database(env);
  const [unfinished, { executionLimit }] = await Promise.all([
    db.$count(executions, and(isNotNull(executions.dueAt), eq(executions.memberId, row.memberId))),
    readStanding(env, row.organizationId),
  ]);
  if (unfinished >= limits.unfinishedExecutionsPerMember) {
    throw tooFast(`${unfinished} of your executions have not ended. Wait for some, or cancel them.`, 60);
  }
  const what = `${executionLimit} ${executionLimit === 1 ? "execution" : "executions"} at a time`;
  const refusal = overLimit(what, "Let others end first");
  const fits = executionLimit === null ? sql`1` : fitsWithin(env, row, executionLimit);
  // So that a parent does not write down a child which is plainly one too many.
  if (onAdmitted && executionLimit !== null && !(await db.get<{ fits: number }>(sql`select ${fits} as fits`)).fits) {
    throw refusal;
  }
  onAdmitted?.();
  try {
    // One statement counts and writes, so two starts cannot take the same place: the loser's status is NULL.
    await db
      .insert(executions)
      .values({ ...row, status: sql`case when ${fits} then 'queued' end` })
      .onConflictDoNothing();
  } catch (error) {
    throw violates(error, "NOT NULL", "executions.status") ? refusal : error;
  }
}

/** A start that is repeated after a crash has its place already. */
function fitsWithin(env: Env, { id, organizationId }: NewRow, limit: number): SQL | undefined {
  const db = database(env);
  const others = db.$count(executions, unfinishedIn(organizationId));
  return or(sql`${others} < ${limit}`, sql`${db.$count(executions, eq(executions.id, id))} > 0`);
}

export function unfinishedIn(organizationId: string): SQL | undefined {
  return and(eq(executions.organizationId, organizationId), isNull(executions.completedAt));
}
