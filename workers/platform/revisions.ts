import { and, eq, type SQL, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { database, type Query, type Statement, violates } from "./database.ts";
import type { Env } from "./env.ts";
import { type ApiError, changedMeanwhile } from "./errors.ts";
import { revisions } from "./tables.ts";

const committedHere = new LRUCache<string, number>({ max: 10_000 });

/** Runs `statements` as one transaction with a rise of the revision, which tells every isolate to reload. */
export async function commitChange(env: Env, organizationId: string, statements: Statement[]): Promise<void> {
  const [[raised]] = await database(env).batch([raiseRevision(env, organizationId), ...statements]);
  committedHere.set(organizationId, Math.max(raised?.revision ?? 0, lastCommittedHere(organizationId)));
}

/**
 * `commitChange`, provided that what was checked beforehand still holds inside the transaction. A batch cannot branch,
 * so its first statement aborts it by writing a NULL into the revision, the one row that is sure to exist.
 */
export async function commitIf(
  env: Env,
  organizationId: string,
  conditions: SQL[],
  statements: Statement[],
  refusal: ApiError = changedMeanwhile(),
): Promise<void> {
  const check = database(env)
    .update(revisions)
    .set({ revision: sql`case when ${and(...conditions) ?? sql`true`} then ${revisions.revision} end` })
    .where(eq(revisions.organizationId, organizationId));
  try {
    await commitChange(env, organizationId, [check, ...statements]);
  } catch (error) {
    throw violates(error, "NOT NULL", "revisions.revision") ? refusal : error;
  }
}

/** For a change that spans organizations. This isolate then hears of it no sooner than the others. */
export function raiseRevision(env: Env, organizationId: string): Query<{ revision: number }> {
  return (
    database(env)
      .insert(revisions)
      // Not 1: a write that arrives after the organization's deletion must not bring back a number that an isolate holds.
      .values({ organizationId, revision: Date.now() })
      .onConflictDoUpdate({ target: revisions.organizationId, set: { revision: sql`${revisions.revision} + 1` } })
      .returning()
  );
}

/** The newest revision that this isolate wrote. Anything older is stale, with no need to ask the database. */
export function lastCommittedHere(organizationId: string): number {
  return committedHere.peek(organizationId) ?? 0;
}

export function selectRevision(env: Env, organizationId: string): Query<{ revision: number }> {
  return database(env)
    .select({ revision: revisions.revision })
    .from(revisions)
    .where(eq(revisions.organizationId, organizationId));
}
