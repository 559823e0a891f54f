import { and, eq } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import type { Credentials } from "../credentials/index.ts";
import { type LoginRow, logins, organizationSecrets, serverSecrets } from "../credentials/tables.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { notFound } from "../platform/errors.ts";
import { type ServerRow, servers } from "../servers/tables.ts";

export type ServerWithCredentials = Credentials & { server: ServerRow; login: LoginRow | undefined };

/** Read together, so that secrets never meet an address other than the one that they were given for. */
export async function readWithCredentials(
  env: Env,
  member: Pick<Member, "id" | "organizationId">,
  id: string,
): Promise<ServerWithCredentials> {
  const db = database(env);
  const [[server], secrets, shared, [login]] = await db.batch([
    db
      .select()
      .from(servers)
      .where(and(eq(servers.id, id), eq(servers.organizationId, member.organizationId))),
    db.select().from(serverSecrets).where(eq(serverSecrets.serverId, id)),
    db.select().from(organizationSecrets).where(eq(organizationSecrets.organizationId, member.organizationId)),
    db
      .select()
      .from(logins)
      .where(and(eq(logins.serverId, id), eq(logins.memberId, member.id))),
  ]);
  if (server === undefined) throw notFound("server");
  return { server, secrets, organizationSecrets: new Map(shared.map((secret) => [secret.key, secret])), login };
}
