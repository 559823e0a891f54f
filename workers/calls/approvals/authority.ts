import {
  type Access,
  approvesOwnCalls,
  BUILT_IN,
  mayAlwaysAllow,
  serverNamed,
  type ToolSource,
} from "../../access/index.ts";
import { ApiError, notFound } from "../../platform/errors.ts";
import type { ApprovalRow } from "../tables.ts";

export function sourceOf(access: Access, { serverId, serverName }: ApprovalRow): ToolSource | undefined {
  if (serverId === null) return BUILT_IN;
  const server = serverNamed(access, serverName);
  return server?.id === serverId ? server : undefined;
}

/** Why an API request may not decide an approval, by the server's rules as they are now. */
export function objectionTo(access: Access, approval: ApprovalRow): ApiError | undefined {
  const { member } = access;
  const source = sourceOf(access, approval);
  if (source === undefined) return notFound("approval");
  const isApprover =
    approval.memberId === member.id ? approvesOwnCalls(member, source) : source.row.approvers.includes(member.id);
  if (!isApprover) return new ApiError(403, "not_approver", "Only the server's approvers can decide this call.");
  if (member.keyId === undefined) return undefined;
  if (member.keyId === approval.viaId) {
    return new ApiError(403, "own_call", "The key that made a call cannot decide it. Use the Approvals page.");
  }
  if (!source.row.approvalNeedsBrowser) return undefined;
  return new ApiError(403, "needs_browser", "Calls to this server are decided in a signed-in browser.");
}

export function objectionToAlways(access: Access, approval: ApprovalRow): ApiError | undefined {
  const source = sourceOf(access, approval);
  const refusal = (why: string): ApiError => new ApiError(403, "always_not_allowed", `always: ${why}`, "always");
  if (approval.rule === "changes_agents") return refusal("a change to an agent or a team is approved each time.");
  if (approval.rule === "publishes") return refusal("a commit or a push is confirmed each time.");
  if (approval.memberId !== access.member.id) return refusal("you can always allow only your own calls.");
  return source && mayAlwaysAllow(access.member, source) ? undefined : refusal("the server's owner forbids it.");
}
