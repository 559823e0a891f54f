import { eq, inArray, type SQL } from "drizzle-orm";
import { countAttempt, endSignIns, preparePassword } from "../../accounts/index.ts";
import { members, users } from "../../accounts/tables.ts";
import { database, type Statement, violates } from "../../platform/database.ts";
import type { Env, Runtime } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { commitIf } from "../../platform/revisions.ts";
import { finishOutsideDatabase } from "../features.ts";
import type { Person } from "../members/members.ts";
import type { PasswordReset, ResetDetails } from "../schemas.ts";
import { passwordResets } from "../tables.ts";
import { resetByOperator } from "./recovery.ts";
import { resetByLink } from "./reset-links.ts";

/** What a valid token allows, whether an admin or the operator made it. */
export type PendingReset = {
  person: Person;
  details: ResetDetails;
  /** The time to record for the change. */
  at: Date;
  /** What makes the token valid, to be checked again inside the transaction. */
  conditions: SQL[];
  /** What happens besides the change of password. */
  statements: Statement[];
};

export async function describeReset(env: Env, token: string): Promise<ResetDetails> {
  return (await findReset(env, token)).details;
}

/** Sets the password, ends every sign-in and spends every link of the user's, all or nothing. */
export async function resetPassword(runtime: Runtime, { token, password }: PasswordReset): Promise<PendingReset> {
  const { env } = runtime;
  const db = database(env);
  const reset = await findReset(env, token);
  const { userId, organizationId, email } = reset.person;
  const memberships = db.select({ id: members.id }).from(members).where(eq(members.userId, userId));
  const statements = [
    ...reset.statements,
    ...(await preparePassword(env, userId, password)),
    ...endSignIns(env, userId),
    db.update(users).set({ updatedAt: reset.at }).where(eq(users.id, userId)),
    db.delete(passwordResets).where(inArray(passwordResets.memberId, memberships)),
  ];
  try {
    await commitIf(env, organizationId, reset.conditions, statements, invalidLink());
  } catch (error) {
    if (!violates(error, "UNIQUE", "users.email")) throw error;
    const message = `Another account signs in with ${email} and a password, so this one can only use single sign-on.`;
    throw new ApiError(409, "address_taken", message);
  }
  finishOutsideDatabase(runtime, organizationId);
  return reset;
}

async function findReset(env: Env, token: string): Promise<PendingReset> {
  const reset = (await resetByOperator(env, token)) ?? (await resetByLink(env, token));
  if (reset !== undefined) return reset;
  await countAttempt(env, "password-reset");
  throw invalidLink();
}

function invalidLink(): ApiError {
  const message = "This reset link has expired, has been used, or is no longer valid. Ask for a new one.";
  return new ApiError(404, "invalid_reset_link", message);
}
