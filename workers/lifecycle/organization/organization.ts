import { eq } from "drizzle-orm";
import { organizations } from "../../accounts/tables.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { notFound } from "../../platform/errors.ts";
import type { Organization } from "../schemas.ts";

export async function readOrganization(env: Env, organizationId: string): Promise<Organization> {
  const row = await database(env).select().from(organizations).where(eq(organizations.id, organizationId)).get();
  if (row === undefined) throw notFound("organization");
  return {
    id: row.id,
    name: row.name,
    onlyAdminsAdd: row.onlyAdminsAdd,
    onlyAdminsShare: row.onlyAdminsShare,
    onlyAdminsMarkSecure: row.onlyAdminsMarkSecure,
    activityRetentionDays: row.activityRetentionDays,
    auditRetentionDays: row.auditRetentionDays,
    isOperator: row.isOperator,
    createdAt: row.createdAt.toISOString(),
  };
}
