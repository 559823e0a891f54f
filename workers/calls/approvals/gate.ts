import { approvesOwnCalls } from "../../access/index.ts";
import type { Env } from "../../platform/env.ts";
import { parseJson } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import { nudge } from "../../platform/live-updates.ts";
import { type Caller, type Era, type Reply, toolError } from "../../upstream/index.ts";
import type { CallRecord } from "../record.ts";
import type { ApprovalRow } from "../tables.ts";
import { announce } from "./announce.ts";
import { askModernCaller, fitsInPlace, type modernAnswerIn, questionOf, verdictIn } from "./in-place.ts";
import { denial, REFUSALS, stillWaiting } from "./replies.ts";
import {
  closeApproval,
  findApproval,
  isStillPending,
  openApproval,
  type Pass,
  spendApproval,
  statusOf,
} from "./store.ts";
import { callKeyOf, mayBeApprovedInPlace, type Subject } from "./subject.ts";
import { storeVerdict } from "./verdict.ts";

/** How a caller waits for a person. */
export type Waiting = {
  seconds: number;
  /** An approval must not be spent on a caller who will never hear the result. */
  hasLeft(): boolean;
  /** The approval that this request has waited for already. */
  awaitedId?: string;
};

type Petition = Subject & {
  rule: ApprovalRow["rule"];
  caller: Caller;
  era: Era;
  record: CallRecord;
  waiting: Waiting;
  answered: ReturnType<typeof modernAnswerIn>;
};

/** After a wait, access may have changed. So the call starts over, with this as its `awaitedId`. */
export type Awaited = { awaitedId: string };
type Clearance = { pass: Pass; arguments: unknown };

const DEFAULT_WAIT_SECONDS = 25;
const SHORTEST_PAUSE_MS = 400;
/** Each is a query, and an invocation gets a thousand. */
const MOST_LOOKS = 100;

export function approvalWaitSeconds({ APPROVAL_WAIT_SECONDS: setting }: Env): number {
  const seconds = Number(setting || Number.NaN);
  return seconds >= 0 ? Math.min(seconds, limits.maxApprovalWaitSeconds) : DEFAULT_WAIT_SECONDS;
}

/** Stands between a call that needs approval and its server. Only a `Clearance` lets it through. */
export async function seekApproval(env: Env, petition: Petition): Promise<Clearance | Awaited | Reply> {
  const { record, waiting, answered } = petition;
  if (Buffer.byteLength(JSON.stringify(petition.arguments)) > limits.approvalArgumentBytes) {
    return refuse(record, "approval_too_large");
  }
  const callKey = callKeyOf(petition);
  const earlierId = waiting.awaitedId ?? answered?.approvalId;
  const earlier = earlierId === undefined ? undefined : await findApproval(env, earlierId, callKey);
  const approval = earlier ?? (await openApproval(env, petition, callKey, petition.rule));
  if (approval === undefined) return refuse(record, "too_many_approvals");

  const status = statusOf(approval);
  if (status === "pending") return ask(env, petition, approval);
  if (status === "expired") return refuse(record, "approval_expired");
  if (status === "denied") {
    await closeApproval(env, approval.id);
    record.refuse("approval_denied");
    return toolError(denial(approval));
  }
  // An execution's journal keeps the call from running twice, so a crash just after spending costs it no second approval.
  const isSpentByRun = approval.usedAt !== null && petition.access.run !== undefined;
  const pass = isSpentByRun ? approval : await spendApproval(env, approval.id);
  if (pass === undefined) return refuse(record, "approval_used");
  await nudge(env, approval.organizationId, "approvals");
  return { pass, arguments: parseJson(approval.arguments) };
}

export function refuse(record: CallRecord, reason: keyof typeof REFUSALS): Reply {
  record.refuse(reason);
  return toolError(REFUSALS[reason]);
}

async function ask(env: Env, petition: Petition, approval: ApprovalRow): Promise<Awaited | Reply> {
  const { access, source, caller, era, waiting, answered } = petition;
  const isInPlace =
    caller.abilities.includes("elicitation.form") && mayBeApprovedInPlace(petition) && fitsInPlace(approval);
  const hasAnswered = answered?.approvalId === approval.id;
  if (isInPlace && era === "modern" && !hasAnswered) return askModernCaller(petition, approval);

  if (isInPlace) {
    const answer = era === "modern" ? answered?.answer : (await caller.ask(questionOf(petition, approval))).result;
    const verdict = answer && verdictIn(petition, answer);
    if (verdict) await storeVerdict(env, { ...access.member, keyId: access.keyId }, approval, verdict);
  }
  let isDecided = isInPlace && !(await isStillPending(env, approval.id));
  if (!isDecided) await announce(env, petition, approval);
  if (access.run) return { awaitedId: approval.id };
  if (!isInPlace) isDecided = await awaitDecision(env, petition, approval.id);
  if (isDecided && !waiting.hasLeft()) return { awaitedId: approval.id };
  return toolError(stillWaiting(env, approval, approvesOwnCalls(access.member, source)));
}

/** Asks the database, which works from any isolate and needs nothing of whoever decides. */
async function awaitDecision(env: Env, { waiting }: Petition, id: string): Promise<boolean> {
  const pause = Math.max(SHORTEST_PAUSE_MS, (waiting.seconds * 1000) / MOST_LOOKS);
  for (let left = waiting.seconds * 1000; left > 0 && !waiting.hasLeft(); left -= pause) {
    await scheduler.wait(Math.min(pause, left));
    if (!(await isStillPending(env, id))) return true;
  }
  return false;
}
