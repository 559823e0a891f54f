import { and, asc, eq, gt, type SQL } from "drizzle-orm";
import { isAdmin, type Member, requireAdmin } from "../accounts/index.ts";
import { members, users } from "../accounts/tables.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { notFound, notOwner } from "../platform/errors.ts";
import { canManage, sharedWith } from "./sharing.ts";
import { type Keys, type ServerRow, servers } from "./tables.ts";

export type OwnedServer = { row: ServerRow; ownerName: string; ownerEmail: string };

/** Whether each member calls it with credentials of their own. */
export function takesLogins({ authType }: Pick<ServerRow, "authType">): boolean {
  return authType === "oauth2" || authType === "personalKey";
}

export function declaredKeys({ envKeys, argKeys }: Pick<Keys, "envKeys" | "argKeys">): string[] {
  return [...new Set([...envKeys, ...argKeys])];
}

/** By name, starting after the name `cursor`. */
export function visibleServers(env: Env, member: Member, cursor: string, limit: number): Promise<OwnedServer[]> {
  return selectVisible(env, member, gt(servers.name, cursor), limit);
}

export async function visibleServer(env: Env, member: Member, id: string): Promise<OwnedServer> {
  const [found] = await selectVisible(env, member, eq(servers.id, id), 1);
  if (found === undefined) throw notFound("server");
  return found;
}

/** The stored row, for a member who may change it. */
export async function serverToManage(env: Env, member: Member, id: string): Promise<ServerRow> {
  const { row } = await visibleServer(env, member, id);
  if (canManage(member, row)) return row;
  if (row.type === "stdio") requireAdmin(member, "change or test a server that starts a process");
  throw notOwner("Only the server's owner and admins may do that.");
}

function selectVisible(env: Env, member: Member, condition: SQL, limit: number): Promise<OwnedServer[]> {
  const isVisible = isAdmin(member) ? undefined : sharedWith(member.id);
  return database(env)
    .select({ row: servers, ownerName: users.name, ownerEmail: users.email })
    .from(servers)
    .innerJoin(members, eq(members.id, servers.ownerId))
    .innerJoin(users, eq(users.id, members.userId))
    .where(and(eq(servers.organizationId, member.organizationId), isVisible, condition))
    .orderBy(asc(servers.name))
    .limit(limit);
}
