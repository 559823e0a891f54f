import { and, desc, eq, gt, isNull, lt, or, type SQL, sql } from "drizzle-orm";
import type { Access } from "../access/index.ts";
import { isAdmin, type Member } from "../accounts/index.ts";
import { database, isAmong } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, notFound } from "../platform/errors.ts";
import { cutPage, type Page } from "../platform/paging.ts";
import type { Execution, ExecutionQuery, ExecutionSummary } from "./schemas.ts";
import { executionOf } from "./stub.ts";
import { type ExecutionRow, executions } from "./tables.ts";

type Spent = Pick<ExecutionRow, "inputTokens" | "outputTokens" | "knownCost" | "isPriced">;

export async function listExecutions(
  env: Env,
  access: Access,
  { agent, workflow, status, scope, children, limit, cursor }: ExecutionQuery,
): Promise<Page<ExecutionSummary>> {
  const isWanted = and(
    seenBy(access.member),
    scope === "own" ? eq(executions.memberId, access.member.id) : undefined,
    children === "false" ? isNull(executions.parentId) : undefined,
    agent === undefined ? undefined : eq(executions.agentName, agent),
    workflow === undefined ? undefined : or(eq(executions.workflowName, workflow), eq(executions.workflowId, workflow)),
    status && eq(executions.status, status),
    cursor === undefined ? undefined : lt(executions.id, cursor),
  );
  const rows = await database(env)
    .select()
    .from(executions)
    .where(isWanted)
    .orderBy(desc(executions.id))
    .limit(limit + 1);
  const { page, nextCursor } = cutPage(rows, limit, ({ id }) => id);
  return { page: await summarize(env, access, page), nextCursor };
}

export async function listChildren(env: Env, access: Access, id: string): Promise<ExecutionSummary[]> {
  await visibleExecution(env, access.member, id);
  const isChild = and(eq(executions.parentId, id), seenBy(access.member));
  return summarize(env, access, await database(env).select().from(executions).where(isChild).orderBy(executions.id));
}

export async function viewExecution(env: Env, access: Access, id: string): Promise<Execution> {
  const row = await visibleExecution(env, access.member, id);
  const { content, now } = (await executionOf(env, id).read()) ?? {};
  const current = now
    ? { ...row, ...now.spent, status: now.status, completedAt: now.ending ? new Date(now.ending.at) : null }
    : row;
  const descendants = await spentByDescendants(env, [id]);
  return { ...summaryOf(access, current, descendants.get(id)), ...(row.memberId === access.member.id && content) };
}

export async function summarize(env: Env, access: Access, rows: ExecutionRow[]): Promise<ExecutionSummary[]> {
  const descendants = await spentByDescendants(
    env,
    rows.map(({ id }) => id),
  );
  return rows.map((row) => summaryOf(access, row, descendants.get(row.id)));
}

/** The member's own, or for an admin anybody's. */
export async function visibleExecution(env: Env, member: Member, id: string): Promise<ExecutionRow> {
  const row = await find(env, member, id);
  if (row === undefined) throw notFound("execution");
  return row;
}

/** For what was said and done in it. */
export async function ownExecution(env: Env, member: Member, id: string): Promise<ExecutionRow> {
  const row = await visibleExecution(env, member, id);
  if (row.memberId === member.id) return row;
  throw new ApiError(403, "not_own_execution", "Only the member who started an execution sees its content.");
}

/** As a tool's caller may name it: an execution only its children, and an agent's key only what that agent started. */
export async function findOwn(env: Env, { member, agent, run }: Access, id: string): Promise<ExecutionRow | undefined> {
  const row = await find(env, member, id);
  const isTheirs = run ? row?.parentId === run.id : agent === undefined || row?.spawnerId === agent.id;
  return row?.memberId === member.id && isTheirs ? row : undefined;
}

/** By the root's id, of all its tree or, with `withRoot` off, the rest of it. */
export async function spentByDescendants(env: Env, rootIds: string[], withRoot = false): Promise<Map<string, Spent>> {
  const rows = await database(env)
    .select({
      rootId: executions.rootId,
      inputTokens: sql<number>`sum(${executions.inputTokens})`,
      outputTokens: sql<number>`sum(${executions.outputTokens})`,
      knownCost: sql<number>`sum(${executions.knownCost})`,
      isPriced: sql`min(${executions.isPriced})`.mapWith(Boolean),
    })
    .from(executions)
    .where(and(isAmong(executions.rootId, rootIds), withRoot ? undefined : sql`${executions.parentId} is not null`))
    .groupBy(executions.rootId);
  return new Map(rows.map((row) => [row.rootId, row]));
}

function find(env: Env, member: Member, id: string): Promise<ExecutionRow | undefined> {
  return database(env)
    .select()
    .from(executions)
    .where(and(eq(executions.id, id), seenBy(member)))
    .get();
}

function seenBy(member: Member): SQL | undefined {
  const isKept = or(isNull(executions.expiresAt), gt(executions.expiresAt, new Date()));
  const { organizationId, memberId } = executions;
  return and(isKept, isAdmin(member) ? eq(organizationId, member.organizationId) : eq(memberId, member.id));
}

function summaryOf({ member, snapshot }: Access, row: ExecutionRow, descendants?: Spent): ExecutionSummary {
  const { id, kind, status, agentName, workflowId, workflowName, chatId, memberId, createdAt, completedAt } = row;
  const sum = (field: Exclude<keyof Spent, "isPriced">): number => row[field] + (descendants?.[field] ?? 0);
  const isOwn = memberId === member.id;
  return {
    ...{ id, kind, status, agentName, workflowId, workflowName, chatId, memberId, isOwn },
    parentExecutionId: row.parentId,
    rootExecutionId: row.rootId,
    memberName: snapshot.memberNames.get(memberId) ?? "",
    title: isOwn ? row.title : null,
    tokenUsage: { inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens") },
    cost: { estimated: row.isPriced && descendants?.isPriced !== false ? sum("knownCost") : null },
    startedAt: createdAt.toISOString(),
    completedAt: completedAt?.toISOString() ?? null,
    durationMs: completedAt && completedAt.getTime() - createdAt.getTime(),
  };
}
