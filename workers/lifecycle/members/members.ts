import { and, asc, type Column, eq, ne, type SQL, sql } from "drizzle-orm";
import { dropDeadInvitations, type Member, outranks, requireAdmin, requireRank } from "../../accounts/index.ts";
import { members, users } from "../../accounts/tables.ts";
import { audit } from "../../activity/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, notFound } from "../../platform/errors.ts";
import { commitIf } from "../../platform/revisions.ts";
import { stillHoldsRole } from "../precondition.ts";
import type { MemberChanges, MemberRecord, Role } from "../schemas.ts";

/** A member with the name and address of their user. */
export type Person = {
  id: string;
  organizationId: string;
  userId: string;
  name: string;
  email: string;
  role: Role;
  createdAt: Date;
};

export async function listMembers(env: Env, organizationId: string): Promise<MemberRecord[]> {
  return (await selectPeople(env, eq(members.organizationId, organizationId))).map(present);
}

export async function findPerson(env: Env, organizationId: string, id: string): Promise<Person> {
  const [person] = await selectPeople(env, eq(members.organizationId, organizationId), eq(members.id, id));
  if (person === undefined) throw notFound("member");
  return person;
}

export async function updateMember(env: Env, actor: Member, id: string, changes: MemberChanges): Promise<MemberRecord> {
  const target = await findPerson(env, actor.organizationId, id);
  const { role = target.role } = changes;
  requireAdmin(actor, "change roles");
  // Otherwise an admin could demote another, and then reset their password.
  if (target.role !== "member" && target.id !== actor.id)
    requireRank(actor, "owner", `change an ${target.role}'s role`);
  requireRank(actor, role, "make someone an owner");

  const conditions = [stillHoldsRole(actor), stillHoldsRole(target)];
  if (target.role === "owner" && outranks("owner", role))
    conditions.push(stillHoldsRole(await otherOwner(env, target)));
  const update = database(env).update(members).set({ role, updatedAt: new Date() }).where(eq(members.id, id));
  await commitIf(env, actor.organizationId, conditions, [
    update,
    ...(role === target.role ? [] : [audit(env, actor, { action: "member.role_changed", target, fields: ["role"] })]),
    dropDeadInvitations(env, actor.organizationId),
  ]);
  return present({ ...target, role });
}

/** The longest-standing owner besides `person`. Without one, `person` has to stay an owner. */
export async function otherOwner(env: Env, person: Person): Promise<Person> {
  const inOrganization = eq(members.organizationId, person.organizationId);
  const [owner] = await selectPeople(env, inOrganization, eq(members.role, "owner"), ne(members.id, person.id));
  if (owner !== undefined) return owner;
  throw new ApiError(409, "last_owner", "An organization needs an owner. Make another member an owner first.");
}

/** Whether the user is also a member of an organization other than this one. */
export function belongsElsewhere(member: { userId: string | Column; organizationId: string }): SQL {
  const another = and(eq(members.userId, member.userId), ne(members.organizationId, member.organizationId));
  return sql`exists (select 1 from ${members} where ${another})`;
}

/** In the order in which they joined. */
export function selectPeople(env: Env, ...conditions: SQL[]): Promise<Person[]> {
  const { id, organizationId, userId, role, createdAt } = members;
  return database(env)
    .select({ id, organizationId, userId, role, createdAt, name: users.name, email: users.email })
    .from(members)
    .innerJoin(users, eq(users.id, members.userId))
    .where(and(...conditions))
    .orderBy(asc(members.createdAt), sql`${members}.rowid`);
}

export function present({ id, name, email, role, createdAt }: Person): MemberRecord {
  return { id, name, email, role, createdAt: createdAt.toISOString() };
}
