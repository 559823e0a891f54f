import { randomBytes } from "node:crypto";
import { sql } from "drizzle-orm";
import type { Access } from "../access/index.ts";
import { firstIdAt } from "../activity/index.ts";
import { inMebibytes } from "../platform/body.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, invalidField, limitReached } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { admitExecution } from "./admission.ts";
import { DEFAULT_BUDGET } from "./budget.ts";
import type { Report } from "./content.ts";
import { resolvePlace } from "./place.ts";
import { type Layers, readProfile, resolveRuntime } from "./profiles.ts";
import { PROGRESS } from "./progress.ts";
import type { Budget, DirectRun } from "./schemas.ts";
import type { AgentTask, Lineage, Setup, Task } from "./setup.ts";
import { executionOf } from "./stub.ts";
import { executions, hasEnded } from "./tables.ts";
import { findOwn } from "./views.ts";
import type { Work } from "./work.ts";

type Origin = { id?: string; chatId?: string; spawnerId?: string };
type RootOptions = Origin & Pick<Lineage, "place" | "chat"> & { budget?: Partial<Budget> };

const TITLE_LENGTH = 200;

export function newExecutionId(): string {
  return firstIdAt(Date.now()) + randomBytes(12).toString("hex");
}

/** Throws if there is no such agent, or its settings cannot run. */
export async function agentTask(
  env: Env,
  access: Access,
  name: string,
  prompt: string,
  layers: Layers = {},
): Promise<AgentTask> {
  const { profile, defaults } = await readProfile(env, access, name);
  return { kind: "agent", profile, prompt, runtime: await resolveRuntime(env, access, { ...layers, agent: defaults }) };
}

/** From the dashboard, the API or an MCP client. */
export async function runDirectly(env: Env, access: Access, name: string, run: DirectRun): Promise<string> {
  const previousId = run.session_id ? await requireSession(env, access, run.session_id) : undefined;
  const place = await resolvePlace(env, access.member, run);
  const task = { ...(await agentTask(env, access, name, run.prompt)), previousId };
  return startRoot(env, access, task, { place, budget: run.limits, spawnerId: access.agent?.id });
}

export async function startRoot(env: Env, { member }: Access, task: Task, options: RootOptions): Promise<string> {
  const { id = newExecutionId(), place, chat, budget } = options;
  const lineage = { organizationId: member.organizationId, memberId: member.id, keyId: member.keyId, place, chat };
  const position = { id, rootId: id, parentId: null, depth: 0 };
  await launch(env, { ...lineage, ...position, budget: { ...DEFAULT_BUDGET, ...budget }, task }, options);
  return id;
}

/** The same `key` gives the same child, so a step that is taken again starts no second one. */
export async function startChild(work: Work, key: string, task: Task): Promise<string> {
  const { runtime, setup, journal, access } = work;
  const { children } = journal.fold(PROGRESS);
  const known = children.get(key);
  // A workflow's nodes are not delegation: each has as many levels below it as a direct run.
  const depth = setup.task.kind === "workflow" ? setup.depth : setup.depth + 1;
  if (depth > setup.budget.depth) {
    throw limitReached(`Delegation is limited to ${setup.budget.depth} levels.`);
  }
  if (known === undefined && children.size >= limits.childrenPerExecution) {
    throw limitReached(`An execution can start ${limits.childrenPerExecution} others.`);
  }
  const id = known ?? newExecutionId();
  const child = { ...setup, id, parentId: setup.id, depth, task };
  await launch(runtime.env, child, { spawnerId: access.agent?.id }, () => {
    work.signal.throwIfAborted();
    if (known === undefined) journal.append({ type: "child.started", executionId: id, name: nameOf(task), key });
  });
  return id;
}

/** A child that has been deleted, or was cut off before its start, counts as failed. */
export async function reportOfChild({ runtime }: Work, id: string): Promise<Report> {
  const lost: Report = { id, status: "failed", errorMessage: "It no longer exists.", waitingFor: [], artifacts: [] };
  return (await executionOf(runtime.env, id).report()) ?? lost;
}

export async function requireSession(env: Env, access: Access, id: string): Promise<string> {
  const row = await findOwn(env, access, id);
  const report = row?.kind === "agent" ? await executionOf(env, id).report() : undefined;
  if (report === undefined) throw invalidField("session_id", "is not an agent's execution that you started.");
  if (!hasEnded(report.status)) throw new ApiError(409, "still_running", "session_id: has not ended.", "session_id");
  return id;
}

/** What tells one run from another in a list. */
function subjectOf(task: Setup["task"]): string {
  if (task.kind === "agent") return task.prompt;
  const texts = Object.values(task.input).filter((value) => typeof value === "string");
  return texts.find((text) => text.trim() !== "") ?? task.workflowName;
}

/** The row comes first, so that there is never an object which cron does not know of. */
async function launch(env: Env, setup: Setup, origin: Origin, onAdmitted?: () => void): Promise<void> {
  const { id, organizationId, memberId, rootId, parentId, task } = setup;
  if (Buffer.byteLength(JSON.stringify(setup)) > limits.executionSetupBytes) {
    const limit = inMebibytes(limits.executionSetupBytes);
    throw new ApiError(413, "too_large", `The instructions, settings and input together are larger than ${limit}.`);
  }
  const ofKind =
    task.kind === "agent"
      ? { agentName: task.profile.agent?.name }
      : { workflowId: task.workflowId, workflowName: task.workflowName };
  const now = new Date();
  const row = {
    id,
    organizationId,
    memberId,
    rootId,
    parentId,
    kind: task.kind,
    ...ofKind,
    title: subjectOf(task).trim().slice(0, TITLE_LENGTH).toWellFormed(),
    createdAt: now,
    dueAt: now,
    // A parent that is being deleted may still be starting this child, which then goes with it.
    expiresAt: sql`(select ${executions.expiresAt} from ${executions} where ${executions.id} = ${parentId})`,
  };
  await admitExecution(env, { ...row, chatId: origin.chatId, spawnerId: origin.spawnerId }, onAdmitted);
  await executionOf(env, id).start(setup);
}

function nameOf(task: Task): string {
  return task.kind === "agent" ? (task.profile.agent?.name ?? "") : task.workflowName;
}
