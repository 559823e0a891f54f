import { inMebibytes } from "../../platform/body.ts";
import type { Env } from "../../platform/env.ts";
import { limits } from "../../platform/limits.ts";
import type { ApprovalRow } from "../tables.ts";
import { linkTo } from "./announce.ts";

// What a model is told of a call that did not go through. Each says whether the tool ran, and what to do next.

export const REFUSALS = {
  approval_too_large: `This call needs approval, and its arguments are larger than the ${inMebibytes(limits.approvalArgumentBytes)} that can be shown for that. The tool did not run.`,
  too_many_approvals: `This call needs approval, and ${limits.pendingApprovalsPerMember} of this user's calls are waiting already. Ask the user to decide those first. The tool did not run.`,
  approval_expired: "The approval has expired, and the tool did not run. Repeat the call to ask again.",
  approval_used:
    "An identical call has used this approval, so the tool has run once and was not run again. A further repeat would need a new approval.",
};

export function stillWaiting(env: Env, approval: ApprovalRow, isOwn: boolean): string {
  const who = isOwn ? "Ask the user to decide" : "The server's approvers have been told, and can decide";
  return `This call needs approval, and the tool has not run. ${who} at ${linkTo(env, approval)}\nThen repeat the call with exactly the same arguments.`;
}

export function denial({ decidedByName, reason }: ApprovalRow): string {
  const why = reason === null ? "They gave no reason." : `Their reason: ${reason}`;
  return `${decidedByName} denied this call, and the tool did not run. Do not repeat it unless the user asks you to. ${why}`;
}
