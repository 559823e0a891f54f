import { and, eq, sql } from "drizzle-orm";
import type { Access } from "../../access/index.ts";
import type { Member } from "../../accounts/index.ts";
import { audit, CHANGED_A_ROW, changedFields } from "../../activity/index.ts";
import { database, violates } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, changedMeanwhile, limitReached, notOwner } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { commitIf } from "../../platform/revisions.ts";
import { canManage, findWorkflow } from "./records.ts";
import type { WorkflowChange, WorkflowSource } from "./schemas.ts";
import { type WorkflowRow, workflows } from "./tables.ts";
import { requireValid } from "./validate.ts";

export async function createWorkflow(env: Env, access: Access, source: WorkflowSource): Promise<WorkflowRow> {
  const { member } = access;
  const { organizationId } = member;
  const content = await requireValid(env, access, source);
  const now = new Date();
  const row = {
    ...content,
    id: crypto.randomUUID(),
    organizationId,
    ownerId: member.id,
    version: 1,
    createdAt: now,
    updatedAt: now,
  };
  const db = database(env);
  const most = limits.workflowsPerOrganization;
  await commitIf(
    env,
    organizationId,
    [sql`${db.$count(workflows, eq(workflows.organizationId, organizationId))} < ${most}`],
    [db.insert(workflows).values(row), audit(env, member, { action: "workflow.created", target: row })],
    limitReached(`An organization can have ${most} workflows.`),
  ).catch(refuseTakenName);
  return row;
}

export async function updateWorkflow(
  env: Env,
  access: Access,
  id: string,
  change: WorkflowChange,
): Promise<WorkflowRow> {
  const { member } = access;
  const stored = await findOwn(env, member, id);
  const outdated = changedMeanwhile("The workflow has been changed since you loaded it.");
  if ((change.expectedVersion ?? stored.version) !== stored.version) throw outdated;
  const content = await requireValid(env, access, change);
  if (content.yaml === stored.yaml) return stored;

  const changes = { ...content, version: stored.version + 1, updatedAt: new Date() };
  const fields = changedFields(stored.definition, content.definition);
  const db = database(env);
  const isUnchanged = and(
    eq(workflows.id, stored.id),
    eq(workflows.version, stored.version),
    eq(workflows.ownerId, stored.ownerId),
  );
  const [[row]] = await db
    .batch([
      db.update(workflows).set(changes).where(isUnchanged).returning(),
      audit(env, member, {
        action: "workflow.updated",
        target: { id: stored.id, name: content.name },
        fields: fields.length > 0 ? fields : ["yaml"],
        onlyIf: CHANGED_A_ROW,
      }),
    ])
    .catch(refuseTakenName);
  if (row === undefined) throw outdated;
  return row;
}

/** Its executions stay, and those that are under way go on. */
export async function deleteWorkflow(env: Env, member: Member, id: string): Promise<void> {
  const target = await findOwn(env, member, id);
  const db = database(env);
  await db.batch([
    db.delete(workflows).where(eq(workflows.id, target.id)),
    audit(env, member, { action: "workflow.deleted", target, onlyIf: CHANGED_A_ROW }),
  ]);
}

async function findOwn(env: Env, member: Member, id: string): Promise<WorkflowRow> {
  const row = await findWorkflow(env, member, id);
  if (canManage(member, row)) return row;
  throw notOwner(`Only its owner and admins may change "${row.name}".`);
}

function refuseTakenName(error: unknown): never {
  if (!violates(error, "UNIQUE", "workflows.name")) throw error;
  throw new ApiError(409, "name_taken", "name: another workflow has this name.", "name");
}
