import { and, desc, eq, isNotNull, isNull, lt, not, type SQL, sql } from "drizzle-orm";
import { isAdmin, type Member } from "../../accounts/index.ts";
import { members, users } from "../../accounts/tables.ts";
import { audit, CHANGED_A_ROW } from "../../activity/index.ts";
import { database, type Query, type Statement } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { limitReached, notFound, notOwner } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { HOUR_MS } from "../../platform/time.ts";
import { askRunner, type BaseFacts, type Leftovers } from "../../runner/index.ts";
import { ownAccessTo } from "../access.ts";
import { repositories, type WorkspaceRow, workspaces } from "../tables.ts";
import { BASE_PACK, deletePacks, packKey, storePack } from "./packs.ts";
import type { NewWorkspace, Workspace } from "./schemas.ts";

export type ReadyWorkspace = WorkspaceRow & { repositoryId: string; snapshot: string };

const SWEPT_AT_ONCE = 50;
const CREATION_MS = HOUR_MS;

export const isLive = sql`(${isNotNull(workspaces.ownerId)} and ${isNotNull(workspaces.repositoryId)})`;
const isReady = and(isLive, isNotNull(workspaces.snapshot));

/** The member's own; for admins, all. */
export function listWorkspaces(env: Env, member: Member): Promise<Workspace[]> {
  return select(env, member, undefined);
}

export async function readWorkspace(env: Env, member: Member, id: string): Promise<Workspace> {
  const [found] = await select(env, member, eq(workspaces.id, id));
  if (found === undefined) throw notFound("workspace");
  return found;
}

/** For work in it, or a look at its files. The repository is always its owner's too. */
export async function findOwnWorkspace(env: Env, member: Member, id: string): Promise<ReadyWorkspace> {
  const found = await database(env)
    .select({ row: workspaces })
    .from(workspaces)
    .innerJoin(repositories, and(eq(repositories.id, workspaces.repositoryId), eq(repositories.ownerId, member.id)))
    .where(and(eq(workspaces.id, id), eq(workspaces.ownerId, member.id), isReady))
    .get();
  if (found !== undefined) return found.row as ReadyWorkspace;
  await readWorkspace(env, member, id);
  throw notOwner("Only the workspace's owner may use it, or see its changes.");
}

export async function createWorkspace(
  env: Env,
  member: Member,
  { repositoryId, name }: NewWorkspace,
): Promise<Workspace> {
  const db = database(env);
  const repository = await ownAccessTo(env, member, repositoryId);
  if ((await db.$count(workspaces, and(eq(workspaces.ownerId, member.id), isLive))) >= limits.workspacesPerMember) {
    throw limitReached(`A member can have ${limits.workspacesPerMember} workspaces. Delete one.`);
  }
  const id = crypto.randomUUID();
  // Nobody chooses the whole name, so it is never that of a branch which is there already.
  const branch = `patchbay/${name}-${id.slice(0, 8)}`;
  const row = { id, organizationId: member.organizationId, ownerId: member.id, repositoryId, name, branch };
  // The row first, since it is what leads the sweep to the pack.
  await db
    .insert(workspaces)
    .values({ ...row, baseCommit: "", roots: [], createdAt: new Date(), updatedAt: new Date() });
  try {
    const request = { path: "/workspace-bases", json: repository };
    const { baseCommit, roots, snapshot } = await storePack<BaseFacts>(env, member, packKey(row, BASE_PACK), request);
    await db.batch([
      db
        .update(workspaces)
        .set({ baseCommit, roots, snapshot })
        .where(and(eq(workspaces.id, id), isLive)),
      audit(env, member, { action: "workspace.created", target: row, onlyIf: CHANGED_A_ROW }),
    ]);
    return await readWorkspace(env, member, id);
  } catch (error) {
    await erase(env, row);
    throw error;
  }
}

export async function deleteWorkspace(env: Env, member: Member, id: string): Promise<void> {
  const target = await readWorkspace(env, member, id);
  await database(env).batch([
    abandonWorkspaces(env, and(eq(workspaces.id, id), isLive)),
    audit(env, member, { action: "workspace.deleted", target, onlyIf: CHANGED_A_ROW }),
  ]);
}

/** After the batch, `sweepWorkspaces` deletes them. */
export function abandonWorkspaces(env: Env, which: SQL | undefined): Statement {
  return database(env).update(workspaces).set({ ownerId: null }).where(which);
}

/** Clears away what a deletion has just left. If the runner is away, its copies go with the next tidying. */
export async function discardLeftovers(env: Env, member: Member, repositoryIds: string[] = []): Promise<void> {
  const areGone = and(eq(workspaces.organizationId, member.organizationId), not(isLive));
  const gone = await database(env).select({ id: workspaces.id }).from(workspaces).where(areGone);
  const json: Partial<Leftovers> = { repositories: repositoryIds, workspaces: gone.map(({ id }) => id) };
  await Promise.all([
    askRunner(env, member, "/leftovers", { json, wake: false }).catch(() => undefined),
    sweepWorkspaces(env),
  ]);
}

export async function sweepWorkspaces(env: Env): Promise<void> {
  const wasCutOff = and(isNull(workspaces.snapshot), lt(workspaces.createdAt, new Date(Date.now() - CREATION_MS)));
  const areOver = sql`not ${isLive} or ${wasCutOff}`;
  for (const row of await database(env).select().from(workspaces).where(areOver).limit(SWEPT_AT_ONCE))
    await erase(env, row);
}

export function selectWorkspaceIds(env: Env, organizationId: string): Query<{ id: string }> {
  const areMeant = and(eq(workspaces.organizationId, organizationId), isLive);
  return database(env).select({ id: workspaces.id }).from(workspaces).where(areMeant);
}

async function erase(env: Env, row: Pick<WorkspaceRow, "organizationId" | "id">): Promise<void> {
  await deletePacks(env, row);
  await database(env).delete(workspaces).where(eq(workspaces.id, row.id));
}

async function select(env: Env, member: Member, condition: SQL | undefined): Promise<Workspace[]> {
  const { id, name, branch, baseCommit, pushedCommit, createdAt, updatedAt } = workspaces;
  const ofOthers = {
    repositoryId: repositories.id,
    repositoryName: repositories.name,
    ownerId: members.id,
    ownerName: users.name,
  };
  const isVisible = isAdmin(member) ? undefined : eq(workspaces.ownerId, member.id);
  const found = await database(env)
    .select({ id, name, branch, baseCommit, pushedCommit, createdAt, updatedAt, ...ofOthers })
    .from(workspaces)
    .innerJoin(repositories, eq(repositories.id, workspaces.repositoryId))
    .innerJoin(members, eq(members.id, workspaces.ownerId))
    .innerJoin(users, eq(users.id, members.userId))
    .where(and(eq(workspaces.organizationId, member.organizationId), isReady, isVisible, condition))
    .orderBy(desc(updatedAt));
  return found.map((row) => ({
    ...row,
    isOwn: row.ownerId === member.id,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  }));
}
