import { randomBytes } from "node:crypto";
import { and, eq, gt, isNotNull, isNull, lt, lte, not, type SQL } from "drizzle-orm";
import { BUILT_IN, definitionKeyOf } from "../../access/index.ts";
import { firstIdAt } from "../../activity/index.ts";
import { database, isAmong } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { limits } from "../../platform/limits.ts";
import { secondsAgo } from "../../platform/time.ts";
import { type ApprovalRow, approvals } from "../tables.ts";
import type { Subject } from "./subject.ts";

export type Status = ApprovalRow["state"] | "expired";

/** An approval that has let `rounds` requests through. The caller's `requestState` carries it to the next one. */
export type Pass = { id: string; rounds: number };

const DESCRIPTION_LENGTH = 2000;

export function statusOf({ state, usedAt, expiresAt }: Pick<ApprovalRow, "state" | "usedAt" | "expiresAt">): Status {
  return state !== "denied" && usedAt === null && expiresAt.getTime() <= Date.now() ? "expired" : state;
}

export function isPending(): SQL | undefined {
  return and(eq(approvals.state, "pending"), gt(approvals.expiresAt, new Date()));
}

export function nextExpiry(executionId?: string | null): Date {
  return new Date(Date.now() + (executionId ? limits.pausedApprovalSeconds : limits.approvalSeconds) * 1000);
}

/** An earlier approval, if it is of this very call. */
export function findApproval(env: Env, id: string, callKey: string): Promise<ApprovalRow | undefined> {
  return database(env)
    .select()
    .from(approvals)
    .where(and(eq(approvals.id, id), eq(approvals.callKey, callKey)))
    .get();
}

/** The approval that the call's repeats share, made now if there is none. Undefined if the member has too many. */
export async function openApproval(
  env: Env,
  subject: Subject,
  callKey: string,
  rule: ApprovalRow["rule"],
): Promise<ApprovalRow | undefined> {
  const db = database(env);
  const isOpen = eq(approvals.openKey, callKey);
  const find = db.select().from(approvals).where(isOpen);
  const closeExpired = db
    .update(approvals)
    .set({ openKey: null })
    .where(and(isOpen, lte(approvals.expiresAt, new Date())));
  const [, [open]] = await db.batch([closeExpired, find]);
  if (open !== undefined) return open;

  const waiting = await db.$count(approvals, and(eq(approvals.memberId, subject.access.member.id), isPending()));
  if (waiting >= limits.pendingApprovalsPerMember) return undefined;
  const insert = db.insert(approvals).values(newRow(subject, callKey, rule));
  const [, [made]] = await db.batch([insert.onConflictDoNothing(), find]);
  return made;
}

export async function isStillPending(env: Env, id: string): Promise<boolean> {
  return (await database(env).$count(approvals, and(eq(approvals.id, id), isPending()))) > 0;
}

/** One statement, so that of all the repeats that race for an approval, one gets it. */
export function spendApproval(env: Env, id: string): Promise<Pass | undefined> {
  const isUsable = and(eq(approvals.state, "approved"), isNull(approvals.usedAt), gt(approvals.expiresAt, new Date()));
  return advance(env, and(eq(approvals.id, id), isUsable), { usedAt: new Date(), openKey: null, rounds: 1 });
}

/** The same for the request that answers a server's question: a state that is sent twice passes once. */
export function continueApproval(env: Env, { id, rounds }: Pass, callKey: string): Promise<Pass | undefined> {
  const isNext = and(eq(approvals.id, id), eq(approvals.callKey, callKey), eq(approvals.rounds, rounds));
  return advance(env, isNext, { rounds: rounds + 1 });
}

/** Once the caller has heard of a denial, the same call may be asked for again. */
export async function closeApproval(env: Env, id: string): Promise<void> {
  await database(env).update(approvals).set({ openKey: null }).where(eq(approvals.id, id));
}

/** Closes those that an execution has asked for and no longer waits on, and returns their ids. */
export async function closeApprovalsOf(env: Env, executionId: string, awaitedIds: string[]): Promise<string[]> {
  const isIdle = and(
    eq(approvals.executionId, executionId),
    isNotNull(approvals.openKey),
    not(isAmong(approvals.id, awaitedIds)),
  );
  const update = database(env).update(approvals).set({ openKey: null, expiresAt: new Date() }).where(isIdle);
  return (await update.returning({ id: approvals.id })).map(({ id }) => id);
}

export async function pruneApprovals(env: Env): Promise<void> {
  const oldest = secondsAgo(limits.approvalHistorySeconds);
  await database(env).delete(approvals).where(lt(approvals.expiresAt, oldest));
}

async function advance(env: Env, which: SQL | undefined, changes: Partial<ApprovalRow>): Promise<Pass | undefined> {
  const update = database(env).update(approvals).set(changes).where(which);
  return (await update.returning({ id: approvals.id, rounds: approvals.rounds }))[0];
}

function newRow(subject: Subject, callKey: string, rule: ApprovalRow["rule"]): typeof approvals.$inferInsert {
  const { access, source, tool } = subject;
  const { description } = tool.definition;
  const way = access.keyId === undefined ? undefined : access.snapshot.waysIn.get(access.keyId);
  const text = JSON.stringify(subject.arguments);
  return {
    id: firstIdAt(Date.now()) + randomBytes(12).toString("hex"),
    organizationId: access.member.organizationId,
    memberId: access.member.id,
    via: access.run ? "execution" : (way?.via ?? "dashboard"),
    viaId: access.keyId,
    viaName: way?.name,
    agentName: access.agent?.name,
    serverId: source === BUILT_IN ? null : source.id,
    serverName: source.name,
    toolName: tool.name,
    toolDescription: typeof description === "string" ? description.slice(0, DESCRIPTION_LENGTH).toWellFormed() : "",
    definitionKey: definitionKeyOf(source, tool),
    rule,
    callKey,
    openKey: callKey,
    state: "pending",
    rounds: 0,
    createdAt: new Date(),
    expiresAt: nextExpiry(access.run?.id),
    executionId: access.run?.id,
    argumentBytes: Buffer.byteLength(text),
    arguments: text,
  };
}
