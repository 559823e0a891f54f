import { and, eq, isNotNull, like } from "drizzle-orm";
import { apiKeys, members, users } from "../accounts/tables.ts";
import { endpointOfAgent } from "../clients/index.ts";
import { grants } from "../clients/tables.ts";
import { database } from "../platform/database.ts";
import type { Roster, RosterAgent } from "./roster.ts";

/** Gives the names of the members who have a key or a connected client for an agent. */
export async function readCallers({ env, member }: Roster): Promise<(agent: RosterAgent) => string[]> {
  const db = database(env);
  const [byKey, byClient] = await db.batch([
    db
      .selectDistinct({ of: apiKeys.agentId, memberId: apiKeys.memberId, name: users.name })
      .from(apiKeys)
      .innerJoin(members, eq(members.id, apiKeys.memberId))
      .innerJoin(users, eq(users.id, members.userId))
      .where(and(eq(apiKeys.organizationId, member.organizationId), isNotNull(apiKeys.agentId))),
    db
      .selectDistinct({ of: grants.endpoint, memberId: grants.memberId, name: users.name })
      .from(grants)
      .innerJoin(members, eq(members.id, grants.memberId))
      .innerJoin(users, eq(users.id, members.userId))
      .where(and(eq(grants.organizationId, member.organizationId), like(grants.endpoint, endpointOfAgent("%")))),
  ]);
  const ways = Map.groupBy([...byKey, ...byClient], (way) => way.of);
  return ({ id, name }) => {
    const found = [...(ways.get(id) ?? []), ...(ways.get(endpointOfAgent(name)) ?? [])];
    return [...new Map(found.map((way) => [way.memberId, way.name])).values()].sort();
  };
}
