import { eq } from "drizzle-orm";
import { database } from "../platform/database.ts";
import { digest, randomToken } from "../platform/digest.ts";
import type { Env } from "../platform/env.ts";
import { accessTokens, type Grant, grants, refreshTokens } from "./tables.ts";

/** Prefixes tell these from API keys without a look-up, and let secret scanners find them. */
const PREFIXES = { access: "pbat_", refresh: "pbrt_" };

export function newToken(kind: keyof typeof PREFIXES): string {
  return PREFIXES[kind] + randomToken();
}

export function isAccessToken(presented: string): boolean {
  return presented.startsWith(PREFIXES.access);
}

export function findAccessToken(env: Env, token: string): Promise<{ grant: Grant; expiresAt: Date } | undefined> {
  return database(env)
    .select({ grant: grants, expiresAt: accessTokens.expiresAt })
    .from(accessTokens)
    .innerJoin(grants, eq(grants.id, accessTokens.referenceId))
    .where(eq(accessTokens.token, digest(token)))
    .get();
}

type FoundRefreshToken = { grant: Grant; row: typeof refreshTokens.$inferSelect };

/** By the token itself, or any one of those that descend from an authorization code. */
export function findRefreshToken(
  env: Env,
  by: "token" | "authorizationCodeId",
  secret: string,
): Promise<FoundRefreshToken | undefined> {
  return database(env)
    .select({ grant: grants, row: refreshTokens })
    .from(refreshTokens)
    .innerJoin(grants, eq(grants.id, refreshTokens.referenceId))
    .where(eq(refreshTokens[by], digest(secret)))
    .limit(1)
    .get();
}
