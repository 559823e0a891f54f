import { freshAccess } from "../../access/index.ts";
import type { Member } from "../../accounts/index.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { objectionTo, objectionToAlways } from "./authority.ts";
import type { Approval } from "./schemas.ts";
import { statusOf } from "./store.ts";
import { storeVerdict, type Verdict } from "./verdict.ts";
import { present, visibleApproval } from "./views.ts";

/** A verdict that comes through the API. Of two at the same moment, the second is told who came first. */
export async function answerApproval(env: Env, member: Member, id: string, verdict: Verdict): Promise<Approval> {
  const approval = await visibleApproval(env, member, id);
  const access = await freshAccess(env, member);
  const objection = objectionTo(access, approval) ?? (verdict.always ? objectionToAlways(access, approval) : undefined);
  if (objection !== undefined) throw objection;

  const isFirst = await storeVerdict(env, member, approval, verdict);
  const current = await visibleApproval(env, member, id);
  if (isFirst) return present(env, access, current);
  if (current.state === "pending") throw new ApiError(409, "expired", "It has expired. The caller can ask again.");
  const message = `It is decided already: ${current.decidedByName} ${current.state} it.`;
  throw new ApiError(409, "already_decided", message).withDetails({ status: statusOf(current) });
}
