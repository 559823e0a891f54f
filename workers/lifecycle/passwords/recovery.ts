import { and, eq, inArray, lt, sql } from "drizzle-orm";
import { ssoTarget } from "../../accounts/index.ts";
import { members, organizations, ssoProviders, users } from "../../accounts/tables.ts";
import { audit } from "../../activity/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { type Person, selectPeople } from "../members/members.ts";
import { readRecoveryToken } from "./recovery-token.ts";
import type { PendingReset } from "./reset.ts";

/** The reset that a link from `npm run recover` allows. Keys and logins stay: the operator can reach them anyway. */
export async function resetByOperator(env: Env, token: string): Promise<PendingReset | undefined> {
  const recovery = await readRecoveryToken(env.AUTH_SECRET, token);
  if (recovery === undefined) return undefined;
  const db = database(env);
  const { email, issuedAt } = recovery;
  const person = await holderOfAddress(env, email);

  // A reset moves the user's `updatedAt` past the token's time, which is what makes the token work once.
  const isUnused = and(eq(users.id, person.userId), lt(users.updatedAt, issuedAt));
  if ((await db.$count(users, isUnused)) === 0) return undefined;

  // Where single sign-on is required, a password alone would leave an owner as locked out as before.
  const owned = db
    .select({ id: members.organizationId })
    .from(members)
    .where(and(eq(members.userId, person.userId), eq(members.role, "owner")));
  const locksOut = and(inArray(ssoProviders.organizationId, owned), eq(ssoProviders.required, true));
  const locked = await db
    .select({ organizationId: organizations.id, name: organizations.name })
    .from(ssoProviders)
    .innerJoin(organizations, eq(organizations.id, ssoProviders.organizationId))
    .where(locksOut);
  const memberships = await selectPeople(env, eq(members.userId, person.userId));
  return {
    person,
    details: { email, endsAccess: false, liftsSsoIn: locked.map(({ name }) => name) },
    at: new Date(Math.max(Date.now(), issuedAt.getTime())),
    conditions: [sql`exists (select 1 from ${users} where ${isUnused})`],
    statements: [
      db.update(ssoProviders).set({ required: false, updatedAt: new Date() }).where(locksOut),
      ...memberships.map((target) =>
        audit(env, { organizationId: target.organizationId }, { action: "member.password_recovered", target }),
      ),
      ...locked.map(({ organizationId }) =>
        audit(
          env,
          { organizationId },
          { action: "sso.updated", target: ssoTarget(organizationId), fields: ["required"] },
        ),
      ),
    ],
  };
}

/** Accounts without a password can share an address. The one with a password comes first, and then an owner's. */
async function holderOfAddress(env: Env, email: string): Promise<Person> {
  const hasAddress = eq(users.email, email);
  for (const narrowing of [[eq(users.ssoOnly, false)], [eq(members.role, "owner")], []]) {
    const [person, ...others] = await selectPeople(env, hasAddress, ...narrowing);
    if (others.some(({ userId }) => userId !== person?.userId)) {
      const message = `Several accounts that came by single sign-on have the address ${email}, so it names none of them.`;
      throw new ApiError(409, "ambiguous_address", message);
    }
    if (person !== undefined) return person;
  }
  throw new ApiError(404, "unknown_account", `No account has the address ${email}. Check it and make a new link.`);
}
