import { and, eq } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { audit, CHANGED_A_ROW, nameOfMember } from "../../activity/index.ts";
import { settleNotice } from "../../notifications/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { nudge } from "../../platform/live-updates.ts";
import { callHooks } from "../hooks.ts";
import { type ApprovalRow, approvals } from "../tables.ts";
import { occasionOf } from "./announce.ts";
import { allowAlways, targetOf } from "./standing.ts";
import { closeApprovalsOf, isPending, nextExpiry } from "./store.ts";

export type Verdict = { state: "approved" | "denied"; reason?: string; always?: boolean };

/** Stores the verdict of someone who may give it. False if another came first, or the approval has expired. */
export async function storeVerdict(
  env: Env,
  member: Member,
  approval: Omit<ApprovalRow, "arguments">,
  { state, reason, always }: Verdict,
): Promise<boolean> {
  const db = database(env);
  const { id, organizationId, executionId } = approval;
  const decidedByName = nameOfMember(member.id);
  const [decided] = await db.batch([
    db
      .update(approvals)
      .set({ state, reason: reason || null, decidedByName, decidedAt: new Date(), expiresAt: nextExpiry(executionId) })
      .where(and(eq(approvals.id, id), isPending()))
      .returning({ id: approvals.id }),
    audit(env, member, { action: `approval.${state}`, target: targetOf(approval), onlyIf: CHANGED_A_ROW }),
    settleNotice(env, organizationId, occasionOf(id)),
  ]);
  if (decided.length === 0) return false;
  if (always && state === "approved") await allowAlways(env, member, approval);
  await Promise.all([tellDashboards(env, organizationId), executionId && callHooks.onVerdict?.(env, executionId)]);
  return true;
}

/** Nobody is left to decide on a call that its execution has given up. */
export async function withdrawApprovals(
  env: Env,
  { id, organizationId }: { id: string; organizationId: string },
  awaitedIds: string[],
): Promise<void> {
  const closed = await closeApprovalsOf(env, id, awaitedIds);
  const [first, ...rest] = closed.map((each) => settleNotice(env, organizationId, occasionOf(each)));
  if (first === undefined) return;
  await database(env).batch([first, ...rest]);
  await tellDashboards(env, organizationId);
}

async function tellDashboards(env: Env, organizationId: string): Promise<void> {
  // In turn, since cron withdraws approvals five at a time.
  await nudge(env, organizationId, "approvals");
  await nudge(env, organizationId, "notifications");
}
