import { and, desc, eq, getTableColumns, or, sql } from "drizzle-orm";
import type { Access } from "../../access/index.ts";
import { isAdmin, type Member } from "../../accounts/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { notFound } from "../../platform/errors.ts";
import type { Workflow, WorkflowSummary } from "./schemas.ts";
import { type WorkflowRow, workflows } from "./tables.ts";

type Outline = Omit<WorkflowRow, "yaml" | "definition"> &
  Pick<WorkflowSummary, "description" | "input" | "nodeCount" | "agentNames">;

export async function listWorkflows(env: Env, access: Access): Promise<WorkflowSummary[]> {
  const { yaml: _, definition, ...columns } = getTableColumns(workflows);
  const rows = await database(env)
    .select({
      ...columns,
      description: sql<string>`coalesce(${definition} ->> 'description', '')`,
      input: sql`coalesce(${definition} ->> 'input', '{}')`.mapWith(JSON.parse),
      nodeCount: sql<number>`(select count(*) from json_each(${definition}, '$.nodes'))`,
      agentNames: sql`(select json_group_array(distinct value ->> 'agent') from json_each(${definition}, '$.nodes')
        where value ->> 'agent' is not null)`.mapWith(JSON.parse),
    })
    .from(workflows)
    .where(eq(workflows.organizationId, access.member.organizationId))
    .orderBy(workflows.name);
  return rows.map((row) => summaryOf(access, row));
}

export async function findWorkflow(env: Env, { organizationId }: Member, idOrName: string): Promise<WorkflowRow> {
  const hasId = eq(workflows.id, idOrName);
  const row = await database(env)
    .select()
    .from(workflows)
    .where(and(eq(workflows.organizationId, organizationId), or(hasId, eq(workflows.name, idOrName))))
    // A name can look like another's id.
    .orderBy(desc(hasId))
    .get();
  if (row === undefined) throw notFound("workflow");
  return row;
}

export function presentWorkflow(access: Access, row: WorkflowRow): Workflow {
  const { description, input, nodes } = row.definition;
  const outline = { ...row, description: description ?? "", input: input ?? {}, nodeCount: Object.keys(nodes).length };
  const agentNames = [...new Set(Object.values(nodes).flatMap((node) => ("agent" in node ? (node.agent ?? []) : [])))];
  return { ...summaryOf(access, { ...outline, agentNames }), yaml: row.yaml, parsed: row.definition };
}

export function canManage(member: Member, { ownerId }: Pick<WorkflowRow, "ownerId">): boolean {
  return isAdmin(member) || ownerId === member.id;
}

function summaryOf({ member, snapshot }: Access, row: Outline): WorkflowSummary {
  const { id, name, description, version, input, nodeCount, agentNames, ownerId } = row;
  return {
    ...{ id, name, description, version, input, nodeCount, agentNames, ownerId },
    ownerName: snapshot.memberNames.get(ownerId) ?? "",
    canManage: canManage(member, row),
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}
