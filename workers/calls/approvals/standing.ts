import { and, asc, eq, inArray, isNotNull, type SQL } from "drizzle-orm";
import { standingApprovals } from "../../access/tables.ts";
import type { Member } from "../../accounts/index.ts";
import { audit, CHANGED_A_ROW } from "../../activity/index.ts";
import { database, type Statement } from "../../platform/database.ts";
import type { Env, Runtime } from "../../platform/env.ts";
import { logFault, notFound } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { nudge } from "../../platform/live-updates.ts";
import { commitChange } from "../../platform/revisions.ts";
import { approvals } from "../tables.ts";
import type { StandingApproval } from "./schemas.ts";
import { spendApproval } from "./store.ts";
import { callKeyOf, type Subject } from "./subject.ts";

type ForTool = typeof standingApprovals.$inferSelect;

/** For the audit log, which never holds arguments. */
export function targetOf({ id, serverName, toolName }: ForTool): { id: string; name: string } {
  return { id, name: `${toolName} of ${serverName}` };
}

/** For the definition that the approval showed. It replaces the member's consent to an earlier one. */
export async function allowAlways(env: Env, member: Member, approval: ForTool): Promise<void> {
  const { id, organizationId, serverId, serverName, toolName, definitionKey } = approval;
  const fresh = { id, definitionKey, createdAt: new Date() };
  await commitChange(env, organizationId, [
    database(env)
      .insert(standingApprovals)
      .values({ ...fresh, organizationId, memberId: member.id, serverId, serverName, toolName })
      .onConflictDoUpdate({
        target: [standingApprovals.memberId, standingApprovals.serverName, standingApprovals.toolName],
        set: fresh,
      }),
    audit(env, member, { action: "approval.always_allowed", target: targetOf(approval) }),
  ]);
}

/** The repeat of a call that was approved with "always" needs no approval, and would leave that one looking unused. */
export function spendInPassing(runtime: Runtime, subject: Subject): void {
  const { env } = runtime;
  if (Date.now() - subject.access.snapshot.lastStandingAt > limits.approvalSeconds * 1000) return;
  const spend = async (): Promise<void> => {
    const isOpen = eq(approvals.openKey, callKeyOf(subject));
    const open = await database(env).select({ id: approvals.id }).from(approvals).where(isOpen).get();
    if (open && (await spendApproval(env, open.id)))
      await nudge(env, subject.access.member.organizationId, "approvals");
  };
  runtime.waitUntil(spend().catch((error) => logFault("spending an approval", error)));
}

export async function listStanding(env: Env, member: Member): Promise<StandingApproval[]> {
  const rows = await database(env)
    .select()
    .from(standingApprovals)
    .where(eq(standingApprovals.memberId, member.id))
    .orderBy(asc(standingApprovals.serverName), asc(standingApprovals.toolName));
  return rows.map(({ id, serverId, serverName, toolName, createdAt }) => ({
    ...{ id, serverId, serverName, toolName },
    createdAt: createdAt.toISOString(),
  }));
}

export async function takeBack(env: Env, member: Member, id: string): Promise<void> {
  const db = database(env);
  const isMeant = and(eq(standingApprovals.id, id), eq(standingApprovals.memberId, member.id));
  const row = await db.select().from(standingApprovals).where(isMeant).get();
  if (row === undefined) throw notFound("always allowed tool");
  await commitChange(env, member.organizationId, [
    ...endStanding(env, isMeant),
    audit(env, member, { action: "approval.taken_back", target: targetOf(row), onlyIf: CHANGED_A_ROW }),
  ]);
}

/** For the `commitChange` in which a server starts to demand a browser: a client or a key may have said "always". */
export function endStandingOfServer(env: Env, serverId: string): Statement[] {
  return endStanding(env, eq(standingApprovals.serverId, serverId));
}

function endStanding(env: Env, which: SQL | undefined): Statement[] {
  const db = database(env);
  const ids = db.select({ id: standingApprovals.id }).from(standingApprovals).where(which);
  return [
    // The approval that said "always" may be unused, and must not let one more call through now.
    db
      .update(approvals)
      .set({ expiresAt: new Date(), openKey: null })
      .where(and(inArray(approvals.id, ids), isNotNull(approvals.openKey))),
    db.delete(standingApprovals).where(which),
  ];
}
