import { and, eq, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { isAdmin, type Member } from "../accounts/index.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { type ServerRow, servers } from "./tables.ts";

type Owned = Pick<ServerRow, "ownerId" | "sharing">;

/** Being an admin is not enough: an admin may manage a private server, but not call it with its owner's key. */
export function isSharedWith(member: Pick<Member, "id">, { ownerId, sharing }: Owned): boolean {
  return sharing === "organization" || ownerId === member.id || (sharing !== "private" && sharing.includes(member.id));
}

/** `isSharedWith`, in SQL. `json_each` reads a lone string as a list of one. */
export function sharedWith(memberId: string | SQLWrapper): SQL {
  return sql`(${servers.ownerId} = ${memberId}
    or exists (select 1 from json_each(${servers.sharing}) where value in ('organization', ${memberId})))`;
}

/** A server that starts a process is for admins alone, even once it has been handed to a member. */
export function canManage(member: Member, server: Pick<ServerRow, "ownerId" | "type">): boolean {
  return isAdmin(member) || (server.ownerId === member.id && server.type !== "stdio");
}

export function canSee(member: Member, server: Owned): boolean {
  return isAdmin(member) || isSharedWith(member, server);
}

/** Takes a member off every list. A server's owner stands in for its last approver, so that callers gain no say. */
export function forgetMember(env: Env, { id, organizationId }: Pick<Member, "id" | "organizationId">): Statement[] {
  const without = (list: SQLWrapper): SQL =>
    sql`(select json_group_array(value) from json_each(${list}) where value <> ${id})`;
  const update = (list: SQLWrapper, changes: Partial<Record<"sharing" | "approvers", SQL>>): Statement =>
    database(env)
      .update(servers)
      .set(changes)
      .where(and(eq(servers.organizationId, organizationId), sql`${id} in (select value from json_each(${list}))`));
  const approvers = sql`coalesce(nullif(${without(servers.approvers)}, '[]'), json_array(${servers.ownerId}))`;
  return [update(servers.sharing, { sharing: without(servers.sharing) }), update(servers.approvers, { approvers })];
}
