import { and, asc, eq, isNull, sql } from "drizzle-orm";
import { organizations } from "../accounts/tables.ts";
import { readWithCredentials } from "../connect/index.ts";
import { logins } from "../credentials/tables.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { sharedWith } from "../servers/index.ts";
import { servers, startups } from "../servers/tables.ts";
import type { Subject } from "./check.ts";

/**
 * What it takes to check a server, or undefined if it is gone, off or suspended. Members' logins take turns,
 * so that each one's catalog is refreshed and none stands for the server alone.
 */
export async function readSubject(
  env: Env,
  serverId: string,
  lastLoginId = "",
): Promise<Omit<Subject, "hold"> | "being_tested" | undefined> {
  const db = database(env);
  const [[place], [nextLogin], [startup]] = await db.batch([
    db
      .select({ organizationId: organizations.id, inOperatorOrganization: organizations.isOperator })
      .from(servers)
      .innerJoin(organizations, eq(organizations.id, servers.organizationId))
      .where(and(eq(servers.id, serverId), eq(servers.enabled, true), isNull(organizations.suspendedAt))),
    db
      .select({ memberId: logins.memberId })
      .from(logins)
      .innerJoin(servers, eq(servers.id, logins.serverId))
      .where(and(eq(logins.serverId, serverId), eq(logins.state, "signed_in"), sharedWith(logins.memberId)))
      .orderBy(sql`${logins.id} <= ${lastLoginId}`, asc(logins.id))
      .limit(1),
    db.select({ id: startups.id }).from(startups).where(eq(startups.serverId, serverId)).limit(1),
  ]);
  if (place === undefined) return undefined;
  if (startup !== undefined) return "being_tested";
  const member = { id: nextLogin?.memberId ?? "", organizationId: place.organizationId };
  return {
    ...(await readWithCredentials(env, member, serverId)),
    inOperatorOrganization: place.inOperatorOrganization,
  };
}
