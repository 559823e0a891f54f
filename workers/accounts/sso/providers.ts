import { and, eq, type SQL } from "drizzle-orm";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import type { SealContext } from "../../platform/sealing.ts";
import { organizations, ssoIdentities, ssoProviders } from "../tables.ts";

export type Provider = typeof ssoProviders.$inferSelect & { organizationName: string; inOperatorOrganization: boolean };
export type ProviderKey = Pick<Provider, "organizationId" | "issuer">;

export async function findProvider(env: Env, organizationId: string): Promise<Provider | undefined> {
  const found = await database(env)
    .select({
      row: ssoProviders,
      organizationName: organizations.name,
      inOperatorOrganization: organizations.isOperator,
    })
    .from(ssoProviders)
    .innerJoin(organizations, eq(organizations.id, ssoProviders.organizationId))
    .where(eq(ssoProviders.organizationId, organizationId))
    .get();
  return (
    found && {
      ...found.row,
      organizationName: found.organizationName,
      inOperatorOrganization: found.inOperatorOrganization,
    }
  );
}

export async function requireProvider(env: Env, organizationId: string): Promise<Provider> {
  const provider = await findProvider(env, organizationId);
  if (provider === undefined) throw new ApiError(404, "no_sso", "This organization has no single sign-on.");
  return provider;
}

/** Where there is only one organization, a visitor needs no link to say which they mean. */
export async function soleOrganizationWithSso(env: Env): Promise<string | null> {
  const [first, second] = await database(env)
    .select({ id: ssoProviders.organizationId })
    .from(organizations)
    .leftJoin(ssoProviders, eq(ssoProviders.organizationId, organizations.id))
    .limit(2);
  return second === undefined ? (first?.id ?? null) : null;
}

/** One per organization, so that no provider's answer can pass for another's (RFC 9700, section 4.4.2). */
export function redirectUrl(env: Env, organizationId: string): string {
  return `${env.PUBLIC_URL}/api/auth/sso/callback/${organizationId}`;
}

/** Bound to the issuer, so a secret never opens for a provider that it was not given for. */
export function secretContext({ organizationId, issuer }: ProviderKey): SealContext {
  return { purpose: "sso", organizationId, recordId: issuer, field: "clientSecret" };
}

export function identitiesAt({ organizationId, issuer }: ProviderKey): SQL | undefined {
  return and(eq(ssoIdentities.organizationId, organizationId), eq(ssoIdentities.issuer, issuer));
}

export async function isLinked(env: Env, provider: ProviderKey, memberId: string): Promise<boolean> {
  const theirs = and(identitiesAt(provider), eq(ssoIdentities.memberId, memberId));
  return (await database(env).$count(ssoIdentities, theirs)) > 0;
}
