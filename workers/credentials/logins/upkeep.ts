import { asc, desc, eq, inArray, lt, sql } from "drizzle-orm";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { inPool } from "../../platform/pool.ts";
import { MINUTE_MS } from "../../platform/time.ts";
import { pruneAttempts } from "../oauth/authorization.ts";
import { logins, retiredLogins } from "../tables.ts";
import type { LoginRef } from "./logins.ts";
import { vaultOf } from "./token-vault.ts";

const VAULTS_PER_SWEEP = 50;
/** An alarm may be a minute late. */
const LATE_AFTER_MS = 2 * MINUTE_MS;
const NEXT_REVIVAL_MS = 10 * MINUTE_MS;

/** Revokes and deletes the tokens of the logins that ended last, or of `only` one. Cron gets to any that are left. */
export async function emptyRetiredVaults(env: Env, only?: LoginRef): Promise<void> {
  const db = database(env);
  const retired = await db
    .select()
    .from(retiredLogins)
    .where(only && eq(retiredLogins.id, only.id))
    .orderBy(desc(sql`rowid`))
    .limit(VAULTS_PER_SWEEP);
  await inPool(retired, "emptying a vault", async ({ id, ...retirement }) => {
    await vaultOf(env, id).retire(retirement);
    await db.delete(retiredLogins).where(eq(retiredLogins.id, id));
  });
}

/** For cron. Ticks may be doubled or overlap. */
export async function tendLogins(env: Env): Promise<void> {
  await emptyRetiredVaults(env);
  await pruneAttempts(env);

  const db = database(env);
  const isLate = lt(logins.dueAt, new Date(Date.now() - LATE_AFTER_MS));
  const latest = db
    .select({ id: logins.id })
    .from(logins)
    .where(isLate)
    .orderBy(asc(logins.dueAt))
    .limit(VAULTS_PER_SWEEP);
  // Claimed by putting them off, so that one that keeps failing does not hold up the rest.
  const claimed = await db
    .update(logins)
    .set({ dueAt: new Date(Date.now() + NEXT_REVIVAL_MS) })
    .where(inArray(logins.id, latest))
    .returning({ id: logins.id, organizationId: logins.organizationId });
  await inPool(claimed, "reviving a vault", (login) => vaultOf(env, login.id).keepAlive(login));
}
