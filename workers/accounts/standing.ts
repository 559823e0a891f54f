// What the operator has decided about an organization.
import { eq, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, limitReached, notFound } from "../platform/errors.ts";
import { organizations } from "./tables.ts";

export type Standing = Pick<
  typeof organizations.$inferSelect,
  "serverLimit" | "executionLimit" | "hasRunner" | "suspensionReason"
>;

export function findStanding(env: Env, organizationId: string): Promise<Standing | undefined> {
  const { serverLimit, executionLimit, hasRunner, suspensionReason } = organizations;
  return database(env)
    .select({ serverLimit, executionLimit, hasRunner, suspensionReason })
    .from(organizations)
    .where(eq(organizations.id, organizationId))
    .get();
}

export async function readStanding(env: Env, organizationId: string): Promise<Standing> {
  const standing = await findStanding(env, organizationId);
  if (standing === undefined) throw notFound("organization");
  return standing;
}

export function describeSuspension(reason: string): string {
  return `The operator of this Patchbay has suspended this organization: “${reason}” Nothing has been deleted. Ask the operator to lift the suspension.`;
}

export function requireActive({ suspensionReason }: Pick<Standing, "suspensionReason">): void {
  if (suspensionReason !== null) throw new ApiError(403, "suspended", describeSuspension(suspensionReason));
}

/** For background work, which passes a suspended organization's rows by. */
export function isActive(organizationId: SQLWrapper): SQL {
  return sql`${organizationId} not in (select id from organizations where suspended_at is not null)`;
}

/** `what` completes "This organization is limited to". */
export function overLimit(what: string, remedy: string): ApiError {
  return limitReached(
    `This organization is limited to ${what}. ${remedy}, or ask the operator of this Patchbay for more.`,
  );
}
