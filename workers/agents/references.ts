import { sql } from "drizzle-orm";
import type { AgentRef } from "../accounts/index.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { seedOrganization } from "./seed/seed.ts";
import { agents } from "./tables.ts";

/** The agents that a key or a client can be bound to, by name. */
export async function listAgentRefs(env: Env, organizationId: string): Promise<AgentRef[]> {
  const isActive = sql`${agents.organizationId} = ${organizationId} and ${agents.deletedAt} is null`;
  const query = database(env).select({ id: agents.id, name: agents.name }).from(agents).where(isActive);
  let rows = await query.orderBy(agents.name);
  if (rows.length === 0 && (await seedOrganization(env, organizationId))) rows = await query;
  return rows.map((row) => ({
    ...row,
    stillExists: sql`exists (select 1 from ${agents} where ${agents.id} = ${row.id} and ${isActive})`,
  }));
}
