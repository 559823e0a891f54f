import { and, eq } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { type SealContext, seal, unseal } from "../platform/sealing.ts";
import type { SharedValues } from "./mapping.ts";
import { type OrganizationSecretRow, organizationSecrets } from "./tables.ts";

export async function sharedValuesOf(env: Env, member: Member): Promise<SharedValues> {
  const rows = await database(env)
    .select({ key: organizationSecrets.key })
    .from(organizationSecrets)
    .where(eq(organizationSecrets.organizationId, member.organizationId));
  return { inOperatorOrganization: member.inOperatorOrganization, secretKeys: new Set(rows.map(({ key }) => key)) };
}

/** Null deletes it. In a list, since a query that an async function returned bare would run at once. */
export async function storeOrganizationSecret(
  env: Env,
  { id: memberId, organizationId }: Member,
  key: string,
  value: string | null,
): Promise<Statement[]> {
  const db = database(env);
  const { organizationId: organizationColumn, key: keyColumn } = organizationSecrets;
  if (value === null) {
    return [db.delete(organizationSecrets).where(and(eq(organizationColumn, organizationId), eq(keyColumn, key)))];
  }
  const sealed = await seal(env, contextOf({ organizationId, key }), value);
  const entry = { sealed, enteredBy: memberId, enteredAt: new Date() };
  return [
    db
      .insert(organizationSecrets)
      .values({ organizationId, key, ...entry })
      .onConflictDoUpdate({ target: [organizationColumn, keyColumn], set: entry }),
  ];
}

export function openOrganizationSecret(env: Env, secret: OrganizationSecretRow): Promise<string> {
  return unseal(env, contextOf(secret), secret.sealed);
}

function contextOf({ organizationId, key }: Pick<OrganizationSecretRow, "organizationId" | "key">): SealContext {
  return { purpose: "organization-secret", organizationId, recordId: organizationId, field: key };
}
