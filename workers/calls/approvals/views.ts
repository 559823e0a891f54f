import { and, desc, eq, gt, isNotNull, lt, not, or, type SQL, sql } from "drizzle-orm";
import { type Access, EXPLANATIONS } from "../../access/index.ts";
import type { Member } from "../../accounts/index.ts";
import { database, isAmong } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { notFound } from "../../platform/errors.ts";
import { asObject, parseJson } from "../../platform/json.ts";
import { MEBIBYTE } from "../../platform/limits.ts";
import type { Page } from "../../platform/paging.ts";
import { servers } from "../../servers/tables.ts";
import { type ApprovalRow, approvals } from "../tables.ts";
import { linkTo } from "./announce.ts";
import { objectionTo, objectionToAlways, sourceOf } from "./authority.ts";
import type { Approval, ApprovalQuery } from "./schemas.ts";
import { isPending, statusOf } from "./store.ts";

/** Of arguments. A page ends early with the approval that passes it. */
const PAGE_BYTES = 2 * MEBIBYTE;

export async function listApprovals(
  env: Env,
  access: Access,
  { status, limit, cursor }: ApprovalQuery,
): Promise<Page<Approval>> {
  const db = database(env);
  const isOlder = cursor === undefined ? undefined : lt(approvals.id, cursor);
  const sizes = await db
    .select({ id: approvals.id, bytes: approvals.argumentBytes })
    .from(approvals)
    .where(and(seenBy(access.member), status && hasStatus(status), isOlder))
    .orderBy(desc(approvals.id))
    .limit(limit + 1);

  const ids: string[] = [];
  let room = PAGE_BYTES;
  for (const { id, bytes } of sizes.slice(0, limit)) {
    if (room > 0) ids.push(id);
    room -= bytes;
  }
  const rows = await db.select().from(approvals).where(isAmong(approvals.id, ids)).orderBy(desc(approvals.id));
  const page = rows.map((row) => present(env, access, row));
  return { page, nextCursor: sizes.length > ids.length ? ids.at(-1) : undefined };
}

/** Those that the member is the one to decide. */
export function countWaiting(env: Env, member: Member): Promise<number> {
  const isUnnamed = not(sql`exists (select 1 from ${approversOfServer})`);
  const decides = or(isNamed(member), and(eq(approvals.memberId, member.id), isUnnamed));
  return database(env).$count(
    approvals,
    and(eq(approvals.organizationId, member.organizationId), isPending(), decides),
  );
}

export async function visibleApproval(env: Env, member: Member, id: string): Promise<ApprovalRow> {
  const isMeant = and(eq(approvals.id, id), seenBy(member));
  const row = await database(env).select().from(approvals).where(isMeant).get();
  if (row === undefined) throw notFound("approval");
  return row;
}

export function present(env: Env, access: Access, row: ApprovalRow): Approval {
  const { id, serverId, serverName, toolName, toolDescription, memberId, via, viaName, agentName } = row;
  const nameOf = (each: string): string => access.snapshot.memberNames.get(each) ?? "";
  const approvers = sourceOf(access, row)?.row.approvers ?? [];
  const status = statusOf(row);
  const canDecide = status === "pending" && objectionTo(access, row) === undefined;
  return {
    ...{ id, status, serverId, serverName, toolName, toolDescription, memberId, via, viaName, agentName },
    executionId: row.executionId,
    arguments: asObject(parseJson(row.arguments)),
    argumentsText: row.arguments,
    memberName: nameOf(memberId),
    explanation: EXPLANATIONS[row.rule],
    approverNames: (approvers.length > 0 ? approvers : [memberId]).map(nameOf),
    canDecide,
    mayAlwaysAllow: canDecide && objectionToAlways(access, row) === undefined,
    decidedByName: row.decidedByName,
    decidedAt: row.decidedAt?.toISOString() ?? null,
    reason: row.reason,
    usedAt: row.usedAt?.toISOString() ?? null,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt.toISOString(),
    link: linkTo(env, row),
  };
}

const approversOfServer = sql`${servers}, json_each(${servers.approvers}) as approver where ${servers.id} = ${approvals.serverId}`;

function isNamed(member: Member): SQL {
  return sql`exists (select 1 from ${approversOfServer} and approver.value = ${member.id})`;
}

/** The caller and the approvers. Being an admin is not enough. */
function seenBy(member: Member): SQL | undefined {
  return and(
    eq(approvals.organizationId, member.organizationId),
    or(eq(approvals.memberId, member.id), isNamed(member)),
  );
}

/** `statusOf`, in SQL. */
function hasStatus(status: NonNullable<ApprovalQuery["status"]>): SQL | undefined {
  if (status === "pending") return isPending();
  if (status === "closed") return sql`not ${isPending()}`;
  const lasts = sql`${or(eq(approvals.state, "denied"), isNotNull(approvals.usedAt), gt(approvals.expiresAt, new Date()))}`;
  return status === "expired" ? not(lasts) : and(eq(approvals.state, status), lasts);
}
