import { dispatch, notify } from "../../notifications/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { escapeInvisible } from "../../platform/invisible.ts";
import { nudge } from "../../platform/live-updates.ts";
import type { ApprovalRow } from "../tables.ts";
import type { Subject } from "./subject.ts";

export function occasionOf(id: string): string {
  return `approval/${id}`;
}

export function linkTo(env: Env, { id, organizationId }: Pick<ApprovalRow, "id" | "organizationId">): string {
  return `${env.PUBLIC_URL}/o/${organizationId}/approvals/${id}`;
}

/** Tells the approvers, once for all the repeats of a call. No webhook hears of it, since it holds the arguments. */
export async function announce(env: Env, { access, source }: Subject, approval: ApprovalRow): Promise<void> {
  const { id, organizationId, memberId, serverId, serverName, toolName, agentName, viaName } = approval;
  const { approvers } = source.row;
  const ways = [agentName && `the agent ${agentName}`, viaName && `"${viaName}"`].filter(Boolean).join(", ");
  const caller = `${access.snapshot.memberNames.get(memberId)}${ways && ` (${ways})`}`;
  const given = approval.arguments === "{}" ? "no arguments" : approval.arguments;
  const notice = notify(env, {
    id: occasionOf(id),
    organizationId,
    kind: "approval.requested",
    message: escapeInvisible(`${caller} wants to call ${toolName} of ${serverName} with ${given}`),
    path: linkTo(env, approval),
    audience: { memberIds: approvers.length > 0 ? approvers : [memberId] },
    server: { id: serverId, name: serverName },
    details: { approvalId: id, toolName, agentName },
  });
  await database(env).batch(notice);
  await Promise.all([dispatch(env, organizationId), nudge(env, organizationId, "approvals")]);
}
