import { and, asc, eq, type SQL } from "drizzle-orm";
import { isAdmin, type Member, requireAdmin } from "../accounts/index.ts";
import { members, users } from "../accounts/tables.ts";
import { audit, CHANGED_A_ROW, changedFields } from "../activity/index.ts";
import { database, violates } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, changedMeanwhile, invalidField, limitReached, notFound, notOwner } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { seal } from "../platform/sealing.ts";
import { requireRunner } from "../runner/index.ts";
import { addressProblem, isFolder, tokenContext } from "./access.ts";
import type { NewRepository, Repository, RepositoryChanges } from "./schemas.ts";
import { type RepositoryRow, repositories } from "./tables.ts";

/** The member's own; for admins, all. */
export function listRepositories(env: Env, member: Member): Promise<Repository[]> {
  return select(env, member, isAdmin(member) ? undefined : eq(repositories.ownerId, member.id));
}

export async function readRepository(env: Env, member: Member, id: string): Promise<Repository> {
  const [found] = await select(env, member, eq(repositories.id, id));
  if (found === undefined) throw notFound("repository");
  if (found.isOwn || isAdmin(member)) return found;
  throw notOwner("Only the repository's owner and admins may do that.");
}

export async function createRepository(env: Env, member: Member, input: NewRepository): Promise<Repository> {
  const { organizationId } = member;
  const db = database(env);
  requireRunner(env, member);
  checkAddress(env, member, input.url);
  const count = await db.$count(repositories, eq(repositories.organizationId, organizationId));
  if (count >= limits.repositoriesPerOrganization) {
    throw limitReached(`An organization can have ${limits.repositoriesPerOrganization} repositories.`);
  }

  const id = crypto.randomUUID();
  const { name, url, branch, token } = input;
  const row = { id, organizationId, ownerId: member.id, name, url, branch: branch || null };
  const times = { createdAt: new Date(), updatedAt: new Date() };
  const values = { ...row, ...times, ...(await storedToken(env, member, id, token)) };
  const event = audit(env, member, { action: "repository.created", target: row, fields: token ? ["token"] : [] });
  await db.batch([db.insert(repositories).values(values), event]).catch(explainDuplicate);
  return readRepository(env, member, id);
}

export async function updateRepository(
  env: Env,
  member: Member,
  id: string,
  { token, ...input }: RepositoryChanges,
): Promise<Repository> {
  const stored = await readRepository(env, member, id);
  const { name = stored.name, url = stored.url } = input;
  const branch = input.branch === undefined ? stored.branch : input.branch || null;
  const hasMoved = url !== stored.url;
  if (hasMoved || branch !== stored.branch) requireAdmin(member, "change where a repository's code comes from");
  if (hasMoved) checkAddress(env, member, url);
  // A token was given for the old address, and must not follow the record to a new one.
  const newToken = hasMoved || token || token === null ? await storedToken(env, member, id, token) : undefined;
  const changesToken = newToken !== undefined && (stored.hasToken || newToken.sealedToken !== null);
  const fields = [...changedFields(stored, { name, url, branch }), ...(changesToken ? ["token"] : [])];
  if (fields.length === 0) return stored;
  const db = database(env);
  const update = db
    .update(repositories)
    .set({ name, url, branch, ...newToken, updatedAt: new Date() })
    .where(and(eq(repositories.id, id), eq(repositories.url, stored.url)))
    .returning({ id: repositories.id });
  const event = audit(env, member, {
    action: "repository.updated",
    target: { id, name },
    fields,
    onlyIf: CHANGED_A_ROW,
  });
  const [changed] = await db.batch([update, event]).catch(explainDuplicate);
  if (changed.length > 0) return readRepository(env, member, id);
  throw changedMeanwhile("Someone changed the repository at the same moment. Try again.");
}

export async function deleteRepository(env: Env, member: Member, id: string): Promise<void> {
  const target = await readRepository(env, member, id);
  const db = database(env);
  try {
    await db.batch([
      db.delete(repositories).where(eq(repositories.id, id)),
      audit(env, member, { action: "repository.deleted", target, onlyIf: CHANGED_A_ROW }),
    ]);
  } catch (error) {
    if (!violates(error, "FOREIGN KEY")) throw error;
    throw new ApiError(409, "repository_in_use", "Servers are built from this repository. Delete them first.");
  }
}

function checkAddress(env: Env, member: Member, url: string): void {
  if (isFolder(url)) requireAdmin(member, "register a folder of the machine that Patchbay runs on");
  const problem = addressProblem(env, member, url);
  if (problem !== undefined) throw invalidField("url", problem);
}

async function storedToken(
  env: Env,
  { id: memberId, organizationId }: Member,
  id: string,
  token: string | null | undefined,
): Promise<Pick<RepositoryRow, "sealedToken" | "enteredBy">> {
  if (!token) return { sealedToken: null, enteredBy: null };
  return { sealedToken: await seal(env, tokenContext({ id, organizationId }), token), enteredBy: memberId };
}

function explainDuplicate(error: unknown): never {
  if (!violates(error, "UNIQUE", "repositories.name")) throw error;
  throw new ApiError(409, "duplicate_name", "name: there is already a repository of that name.", "name");
}

async function select(env: Env, member: Member, condition: SQL | undefined): Promise<Repository[]> {
  const found = await database(env)
    .select({ row: repositories, ownerName: users.name })
    .from(repositories)
    .innerJoin(members, eq(members.id, repositories.ownerId))
    .innerJoin(users, eq(users.id, members.userId))
    .where(and(eq(repositories.organizationId, member.organizationId), condition))
    .orderBy(asc(repositories.name));
  return found.map(({ row: { id, name, url, branch, ownerId, ...row }, ownerName }) => ({
    id,
    name,
    url,
    branch,
    hasToken: row.sealedToken !== null,
    ownerId,
    ownerName,
    isOwn: ownerId === member.id,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  }));
}
