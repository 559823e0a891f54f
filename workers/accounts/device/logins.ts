import { randomInt } from "node:crypto";
import { and, eq, gt, isNull, lte, type SQL } from "drizzle-orm";
import { database } from "../../platform/database.ts";
import { digest, randomToken } from "../../platform/digest.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, invalidField } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { secondsFromNow } from "../../platform/time.ts";
import { countAttempt, limitFailures } from "../attempts.ts";
import { createKey } from "../keys.ts";
import { findMember, type Member } from "../members.ts";
import type { CreatedApiKey } from "../schemas.ts";
import { requireActive } from "../standing.ts";
import { deviceLogins } from "../tables.ts";
import type { DeviceAnswer, DeviceLogin } from "./schemas.ts";

// In the manner of RFC 8628, with an API key for its outcome. No link carries the user code, so that following
// someone else's link is never enough to let them in (section 5.4).

/** No vowels and no digits: it spells no words, and nothing in it can be misread (section 6.1). */
const ALPHABET = "BCDFGHJKLMNPQRSTVWXZ";
const INTERVAL_SECONDS = 2;

export async function startDeviceLogin(env: Env, keyName: string): Promise<DeviceLogin> {
  await countAttempt(env, "device-login");
  const db = database(env);
  const deviceCode = randomToken();
  const userCode = Array.from({ length: 8 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
  const expiresAt = secondsFromNow(limits.deviceLoginSeconds);
  await db.batch([
    db.delete(deviceLogins).where(lte(deviceLogins.expiresAt, new Date())),
    db.insert(deviceLogins).values({ hash: digest(deviceCode), userCode, keyName, expiresAt }),
  ]);
  return {
    deviceCode,
    userCode: `${userCode.slice(0, 4)}-${userCode.slice(4)}`,
    verificationUrl: `${env.PUBLIC_URL}/device`,
    intervalSeconds: INTERVAL_SECONDS,
    expiresInSeconds: limits.deviceLoginSeconds,
  };
}

export function describeDeviceLogin(env: Env, member: Member, userCode: string): Promise<{ name: string }> {
  return withUserCode(env, member, userCode, (waiting) =>
    database(env).select({ name: deviceLogins.keyName }).from(deviceLogins).where(waiting),
  );
}

export async function answerDeviceLogin(env: Env, member: Member, answer: DeviceAnswer): Promise<void> {
  const change = { memberId: member.id, isAllowed: answer.allow, keyName: answer.name };
  await withUserCode(env, member, answer.userCode, (waiting) =>
    database(env).update(deviceLogins).set(change).where(waiting).returning(),
  );
}

/** Null while nobody has answered. An answer is handed out once. */
export async function collectKey(env: Env, deviceCode: string): Promise<CreatedApiKey | null> {
  const db = database(env);
  const theLogin = and(eq(deviceLogins.hash, digest(deviceCode)), gt(deviceLogins.expiresAt, new Date()));
  if ((await db.$count(deviceLogins, and(theLogin, isNull(deviceLogins.memberId)))) > 0) return null;

  const [login] = await db.delete(deviceLogins).where(theLogin).returning();
  const member = await findMember(env, login?.memberId ?? "");
  if (!login || !member) throw new ApiError(409, "expired", "The code has expired. Run `patchbay login` again.");
  if (!login.isAllowed) throw new ApiError(403, "access_denied", "The login was denied in the browser.");
  requireActive(member);
  return createKey(env, member, { name: login.keyName, scopes: ["mcp", "manage"] });
}

function withUserCode<Row>(
  env: Env,
  member: Member,
  typed: string,
  query: (waiting: SQL | undefined) => PromiseLike<Row[]>,
): Promise<Row> {
  const hasCode = eq(deviceLogins.userCode, typed.toUpperCase().replace(/[\s-]/g, ""));
  return limitFailures(env, "device-code", member.userId, async () => {
    const [row] = await query(and(hasCode, isNull(deviceLogins.memberId), gt(deviceLogins.expiresAt, new Date())));
    if (row !== undefined) return row;
    throw invalidField("userCode", "is wrong, used or expired. Check it, or start the login again.");
  });
}
