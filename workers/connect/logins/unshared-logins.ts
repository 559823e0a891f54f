import { and, eq, ne } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { logins } from "../../credentials/tables.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { canSee } from "../../servers/index.ts";
import { servers } from "../../servers/tables.ts";
import type { UnsharedLogin } from "../schemas.ts";

/** A login outlasts a change of sharing, which may be a slip. Its member must still be able to find and end it. */
export async function listUnsharedLogins(env: Env, member: Member): Promise<UnsharedLogin[]> {
  const found = await database(env)
    .select({ id: servers.id, name: servers.name, ownerId: servers.ownerId, sharing: servers.sharing })
    .from(logins)
    .innerJoin(servers, eq(servers.id, logins.serverId))
    .where(and(eq(logins.memberId, member.id), ne(logins.state, "signed_out")))
    .orderBy(servers.name);
  return found.filter((server) => !canSee(member, server)).map(({ id, name }) => ({ serverId: id, serverName: name }));
}
