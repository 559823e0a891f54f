import { and, eq } from "drizzle-orm";
import { members } from "../../accounts/tables.ts";
import { database, violates } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { commitChange } from "../../platform/revisions.ts";
import { storeRows } from "../store-rows.ts";
import { agents, teams } from "../tables.ts";

/**
 * Gives an organization its built-in teams and agents. Those cannot be deleted, so whoever reads its agents and finds
 * none calls this, be the organization new or from before there were agents. False if it has been deleted.
 */
export async function seedOrganization(env: Env, organizationId: string): Promise<boolean> {
  const owner = await database(env)
    .select({ id: members.id })
    .from(members)
    .where(and(eq(members.organizationId, organizationId), eq(members.role, "owner")))
    .orderBy(members.createdAt)
    .get();
  if (owner === undefined) return false;

  const { builtInRows } = await import("./rows.ts");
  const rows = builtInRows(organizationId, owner.id);
  const statements = [...storeRows(env, agents, rows.agents), ...storeRows(env, teams, rows.teams)];
  await commitChange(env, organizationId, statements).catch((error: unknown) => {
    const anotherWasFirst = violates(error, "UNIQUE", "agents.name");
    if (!anotherWasFirst) throw error;
  });
  return true;
}
