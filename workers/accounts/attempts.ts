import { createHmac } from "node:crypto";
import { and, eq, lte, sql } from "drizzle-orm";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { tooFast } from "../platform/errors.ts";
import { attempts } from "./tables.ts";

// Locally no client address can be trusted, so attempts are counted by what they aim at, never by who makes them.

const ALLOWANCES = {
  password: { count: 10, seconds: 300 },
  setup: { count: 10, seconds: 60 },
  invitation: { count: 20, seconds: 60 },
  "password-reset": { count: 20, seconds: 60 },
  "device-login": { count: 120, seconds: 60 },
  "device-code": { count: 10, seconds: 300 },
  "sign-up": { count: 120, seconds: 60 },
};
type Kind = keyof typeof ALLOWANCES;

/** Targets share 16^5 buckets, which bounds the table. The hash is keyed, so nobody can aim at a neighbour. */
const BUCKET_DIGITS = 5;

/**
 * Counts one attempt, and throws a 429 if it is one too many. For a token of 256 random bits, call it only once the
 * token has proved wrong: guessing is hopeless anyway, and a stranger's failures then never lock out a valid link.
 */
export async function countAttempt(env: Env, kind: Kind, target = ""): Promise<typeof attempts.$inferSelect> {
  const db = database(env);
  const now = Date.now();
  const hash = createHmac("sha256", env.AUTH_SECRET).update(`attempts ${target}`).digest("hex");
  const first = {
    bucket: `${kind}:${hash.slice(0, BUCKET_DIGITS)}`,
    count: 1,
    resetsAt: now + ALLOWANCES[kind].seconds * 1000,
  };
  const [, [counted = first]] = await db.batch([
    db.delete(attempts).where(lte(attempts.resetsAt, now)),
    db
      .insert(attempts)
      .values(first)
      .onConflictDoUpdate({ target: attempts.bucket, set: { count: sql`${attempts.count} + 1` } })
      .returning(),
  ]);
  if (counted.count <= ALLOWANCES[kind].count) return counted;
  const seconds = (counted.resetsAt - now) / 1000;
  const wait = seconds > 60 ? `${Math.ceil(seconds / 60)} minutes` : "a minute";
  throw tooFast(`There have been too many attempts. Try again in ${wait}.`, seconds);
}

/** For a secret that could be guessed. Counted first, so that parallel guesses gain nothing; a success is given back. */
export async function limitFailures<Result>(
  env: Env,
  kind: Kind,
  target: string,
  attempt: () => Promise<Result>,
): Promise<Result> {
  const { bucket, resetsAt } = await countAttempt(env, kind, target);
  const result = await attempt();
  // Refused attempts counted too, and must not outweigh the success.
  await database(env)
    .update(attempts)
    .set({ count: sql`min(${attempts.count}, ${ALLOWANCES[kind].count}) - 1` })
    .where(and(eq(attempts.bucket, bucket), eq(attempts.resetsAt, resetsAt)));
  return result;
}
