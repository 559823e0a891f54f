import { and, eq } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { audit, CHANGED_A_ROW, nameOfMember } from "../../activity/index.ts";
import { settleNotice } from "../../notifications/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { nudge } from "../../platform/live-updates.ts";
import { type ApprovalRow, approvals } from "../tables.ts";
import { occasionOf } from "./announce.ts";
import { allowAlways, targetOf } from "./standing.ts";
import { isPending, nextExpiry } from "./store.ts";

export type Verdict = { state: "approved" | "denied"; reason?: string; always?: boolean };

/** Stores the verdict of someone who may give it. False if another came first, or the approval has expired. */
export async function storeVerdict(
  env: Env,
  member: Member,
  approval: Omit<ApprovalRow, "arguments">,
  { state, reason, always }: Verdict,
): Promise<boolean> {
  const db = database(env);
  const { id, organizationId } = approval;
  const decidedByName = nameOfMember(member.id);
  const [decided] = await db.batch([
    db
      .update(approvals)
      .set({ state, reason: reason || null, decidedByName, decidedAt: new Date(), expiresAt: nextExpiry() })
      .where(and(eq(approvals.id, id), isPending()))
      .returning({ id: approvals.id }),
    audit(env, member, { action: `approval.${state}`, target: targetOf(approval), onlyIf: CHANGED_A_ROW }),
    settleNotice(env, organizationId, occasionOf(id)),
  ]);
  if (decided.length === 0) return false;
  if (always && state === "approved") await allowAlways(env, member, approval);
  await Promise.all([nudge(env, organizationId, "approvals"), nudge(env, organizationId, "notifications")]);
  return true;
}
