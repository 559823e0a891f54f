import { and, eq, type SQL } from "drizzle-orm";
import { audit, nameOfMember } from "../activity/index.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import type { RouteEnv } from "../platform/routing.ts";
import { prepareKey } from "./keys.ts";
import type { SignIn } from "./sign-ins.ts";
import { members, organizations, type ROLES, users } from "./tables.ts";

/** Whoever a request acts as. */
export type Member = {
  id: string;
  userId: string;
  role: (typeof ROLES)[number];
  organizationId: string;
  inOperatorOrganization: boolean;
  /** Whether the operator has granted the organization a runner. */
  hasRunner: boolean;
  /** Null unless the organization is suspended. */
  suspensionReason: string | null;
  /** The API key that an API request came with, for the audit log. */
  keyId?: string;
};

/** `signIn` is there when the request came with a cookie, and not with a key. */
export type MemberEnv = RouteEnv<{ member: Member; signIn?: SignIn }>;

/** Selects a `Member` from `members` joined with `organizations`. */
export const memberColumns = {
  id: members.id,
  userId: members.userId,
  role: members.role,
  organizationId: members.organizationId,
  inOperatorOrganization: organizations.isOperator,
  hasRunner: organizations.hasRunner,
  suspensionReason: organizations.suspensionReason,
};

/** A new member and the statements that store them. `role` may be a subquery, whose finding nothing aborts the batch. */
export function prepareMember(
  env: Env,
  fields: { organizationId: string; userId: string; role: Member["role"] | SQL },
  keyName?: string,
): { id: string; apiKey: string | undefined; statements: Statement[] } {
  const row = { ...fields, id: crypto.randomUUID(), createdAt: new Date(), updatedAt: new Date() };
  const joining = audit(env, row, { action: "member.joined", target: { id: row.id, name: nameOfMember(row.id) } });
  const key = keyName ? prepareKey(env, row, { name: keyName, scopes: ["mcp", "manage"] }) : undefined;
  const statements = [database(env).insert(members).values(row), joining, ...(key?.statements ?? [])];
  return { id: row.id, apiKey: key?.created.key, statements };
}

export async function hasMemberWithAddress(env: Env, organizationId: string, email: string): Promise<boolean> {
  const found = await database(env)
    .select({ id: members.id })
    .from(members)
    .innerJoin(users, eq(users.id, members.userId))
    .where(and(eq(members.organizationId, organizationId), eq(users.email, email)))
    .get();
  return found !== undefined;
}

/** For work that has no request. Whether the organization is suspended is for the caller to check. */
export function findMember(env: Env, id: string): Promise<Member | undefined> {
  return database(env)
    .select(memberColumns)
    .from(members)
    .innerJoin(organizations, eq(organizations.id, members.organizationId))
    .where(eq(members.id, id))
    .get();
}
