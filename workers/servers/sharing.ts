import { and, eq, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { isAdmin, type Member } from "../accounts/index.ts";
import { members, organizations } from "../accounts/tables.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, invalidField } from "../platform/errors.ts";
import type { ServerChanges } from "./schemas.ts";
import { OAUTH_ENDPOINTS, type ServerRow, type Sharing, servers } from "./tables.ts";

type Owned = Pick<ServerRow, "ownerId" | "sharing">;
type Approval = NonNullable<ServerRow["approval"]>;
type Guarded = Pick<ServerRow, "sharing" | "protection" | "approval" | "url" | "oauth">;

/** Being an admin is not enough: an admin may manage a private server, but not call it with its owner's key. */
export function isSharedWith(member: Member, { ownerId, sharing }: Owned): boolean {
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

/** Holds a new or changed record to what the organization keeps to its admins, and returns the sharing to store. */
export async function applyPolicy(env: Env, member: Member, input: ServerChanges, stored?: Guarded): Promise<Sharing> {
  const theirs = eq(organizations.id, member.organizationId);
  const policy = isAdmin(member) ? undefined : await database(env).select().from(organizations).where(theirs).get();
  if (stored === undefined && policy?.onlyAdminsAdd) throw adminsOnly("add servers");

  // An admin's consent was for the old address, so a record that moves is judged like a new one.
  const approved = stored && !moves(stored, input) ? stored : undefined;
  const sharing = input.sharing ?? stored?.sharing ?? (policy?.onlyAdminsShare ? "private" : "organization");
  if (policy?.onlyAdminsShare && widens(approved?.sharing ?? "private", sharing)) {
    throw adminsOnly("share servers, or move one that is shared", "sharing");
  }
  if (policy?.onlyAdminsMarkSecure) {
    const changed = { protection: "external" as const, approval: null, ...stored, ...input };
    if (changed.protection === "secure" && approved?.protection !== "secure") {
      throw adminsOnly("mark servers secure, or move one that is", "protection");
    }
    const approval = effectiveApproval(changed);
    if (approval !== "manual" && approval !== (approved && effectiveApproval(approved))) {
      throw adminsOnly("let calls through without approval", "approval");
    }
  }
  return Array.isArray(input.sharing) ? knownMembers(env, member, input.sharing) : sharing;
}

/** Takes a member off every sharing list. */
export function unshareWith(env: Env, { id, organizationId }: Pick<Member, "id" | "organizationId">): Statement {
  const listed = sql`json_each(${servers.sharing})`;
  return database(env)
    .update(servers)
    .set({ sharing: sql`(select json_group_array(value) from ${listed} where value <> ${id})` })
    .where(and(eq(servers.organizationId, organizationId), sql`${id} in (select value from ${listed})`));
}

export function effectiveApproval({ approval, protection }: Pick<ServerRow, "approval" | "protection">): Approval {
  return approval ?? (protection === "secure" ? "auto" : "manual");
}

/** Whether members' calls or logins would go somewhere new. */
function moves(stored: Guarded, { url, auth }: ServerChanges): boolean {
  const given = auth?.type === "oauth2" ? auth : undefined;
  return (
    (url ?? stored.url) !== stored.url ||
    OAUTH_ENDPOINTS.some((name) => given?.[name] && given[name] !== stored.oauth?.[name])
  );
}

function widens(before: Sharing, after: Sharing): boolean {
  if (before === "organization" || after === "private") return false;
  return after === "organization" || after.some((id) => before === "private" || !before.includes(id));
}

async function knownMembers(env: Env, { organizationId }: Member, ids: string[]): Promise<string[]> {
  const rows = await database(env)
    .select({ id: members.id })
    .from(members)
    .where(eq(members.organizationId, organizationId));
  const known = new Set(rows.map(({ id }) => id));
  const unknownAt = ids.findIndex((id) => !known.has(id));
  if (unknownAt !== -1) throw invalidField(`sharing.${unknownAt}`, "is not the id of a member of this organization.");
  return [...new Set(ids)];
}

function adminsOnly(action: string, field?: string): ApiError {
  return new ApiError(403, "admins_only", `In this organization only admins may ${action}.`, field);
}
