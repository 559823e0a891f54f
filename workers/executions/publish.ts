import { eq, sql } from "drizzle-orm";
import { withdrawApprovals } from "../calls/index.ts";
import { notify, settleNotice } from "../notifications/index.ts";
import { database, type Statement } from "../platform/database.ts";
import { digest } from "../platform/digest.ts";
import type { Env } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { nudge } from "../platform/live-updates.ts";
import { inPool } from "../platform/pool.ts";
import { HOUR_MS } from "../platform/time.ts";
import type { Progress } from "./progress.ts";
import type { Wait } from "./schemas.ts";
import type { Setup } from "./setup.ts";
import { executionOf } from "./stub.ts";
import { executions, hasEnded } from "./tables.ts";

type Moment = { setup: Setup; progress: Progress; wakeAt: number | undefined; revision: number | undefined };

/** What others were last told. `occasion` is that of the notice which asks the member for something. */
type Published = { state: string; occasion?: string };

/** What wakes a waiting execution is a hook, or else cron's look at the database. This is for when both have failed. */
const LAST_RESORT_MS = 6 * HOUR_MS;

/** Tells the database, the parent, the children and the member what a step has come to. Doing so twice does no harm. */
export async function publish(env: Env, storage: DurableObjectStorage, moment: Moment): Promise<void> {
  const { setup, progress, wakeAt, revision } = moment;
  // The fold goes on while this waits.
  const { status, waitingFor, ending, spent, lastSeq } = progress;
  const state = digest(JSON.stringify([status, waitingFor]));
  const last = storage.kv.get<Published>("published");
  const isNews = last?.state !== state;
  const own = waitingFor.filter(({ executionId }) => executionId === setup.id);
  const asked = own.find(({ kind }) => kind !== "approval");
  const occasion = asked && (isNews ? `execution/${setup.id}/${lastSeq}` : last.occasion);

  const db = database(env);
  const isThis = eq(executions.id, setup.id);
  const completedAt = ending && new Date(ending.at);
  // Until the others have heard, it stays due.
  const dueAt = new Date(isNews ? Date.now() : (wakeAt ?? Date.now() + LAST_RESORT_MS));
  const notices: Statement[] = [];
  if (isNews && last?.occasion) notices.push(settleNotice(env, setup.organizationId, last.occasion));
  if (isNews && asked && occasion) notices.push(...askMember(env, setup, asked, occasion));
  const changes = { ...spent, status, completedAt, revision, dueAt: ending && !isNews ? null : dueAt };
  await db.batch([db.update(executions).set(changes).where(isThis), ...notices]);
  if (!isNews) return;

  if (wakeAt === undefined) {
    await withdrawApprovals(
      env,
      setup,
      own.flatMap((wait) => (wait.kind === "approval" ? wait.approvalId : [])),
    );
  }
  if (hasEnded(status)) await cancelAll(env, [...progress.children.values()]);
  if (setup.parentId !== null) await executionOf(env, setup.parentId).wake();
  await nudge(env, setup.organizationId, "executions");
  if (notices.length > 0) await nudge(env, setup.organizationId, "notifications");

  const keptUntil = setup.chat ? null : Date.now() + limits.executionHistorySeconds * 1000;
  const expiresAt = sql`coalesce(${executions.expiresAt}, ${keptUntil})`;
  const rest = ending ? { dueAt: null, expiresAt } : { dueAt: new Date(wakeAt ?? Date.now() + LAST_RESORT_MS) };
  await db.update(executions).set(rest).where(isThis);
  storage.kv.put<Published>("published", { state, occasion });
}

async function cancelAll(env: Env, ids: string[]): Promise<void> {
  let cancelled = 0;
  await inPool(ids, "cancelling a child", async (id) => {
    await executionOf(env, id).cancel();
    cancelled++;
  });
  if (cancelled < ids.length) throw new Error("Not every child could be cancelled.");
}

/** Approvals announce themselves. */
function askMember(env: Env, { id, organizationId, memberId, task }: Setup, wait: Wait, occasion: string): Statement[] {
  const who = task.kind === "agent" ? (task.profile.agent?.name ?? "Your chat") : task.workflowName;
  const what =
    "serverName" in wait
      ? `your login to ${wait.serverName}`
      : wait.kind === "plan"
        ? "you to accept its plan"
        : "your answer";
  return notify(env, {
    id: occasion,
    organizationId,
    kind: "execution.waiting",
    message: `${who} waits for ${what}.`,
    path: `executions/${id}`,
    audience: { memberIds: [memberId] },
    details: { executionId: id },
  });
}
