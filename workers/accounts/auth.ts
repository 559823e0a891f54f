import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { makeSignature } from "better-auth/crypto";
import { betterAuth } from "better-auth/minimal";
import type { Auth, BetterAuthOptions } from "better-auth/types";
import { eq } from "drizzle-orm";
import { generateCookie } from "hono/cookie";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { ownOrigins } from "../platform/origin.ts";
import { repeating } from "../platform/storage-faults.ts";
import { cookiePrefix } from "./cookie-names.ts";
import { withHashedSessions } from "./hashed-sessions.ts";
import { accounts, sessions, users, verifications } from "./tables.ts";

export { hashPassword, verifyPassword } from "better-auth/crypto";

let ready: Auth | undefined;

/** What every instance shares, so that all read the same sessions. `pluginTables` are by better-auth's model names. */
export function authOptions(env: Env, pluginTables: Record<string, unknown> = {}): BetterAuthOptions {
  return {
    baseURL: env.PUBLIC_URL,
    secret: env.AUTH_SECRET,
    trustedOrigins: ownOrigins(env),
    session: { expiresIn: limits.sessionSeconds },
    telemetry: { enabled: false },
    logger: { disabled: true },
    advanced: { cookiePrefix: cookiePrefix(env), ipAddress: { disableIpTracking: true } },
    database: withHashedSessions(
      drizzleAdapter(database(env), {
        provider: "sqlite",
        transaction: false,
        schema: { user: users, session: sessions, account: accounts, verification: verifications, ...pluginTables },
      }),
    ),
  };
}

/** better-auth's own HTTP handler is never mounted, so its sign-up and other routes do not exist. */
async function auth(env: Env): Promise<Auth> {
  if (ready !== undefined) return ready;
  const instance = betterAuth(authOptions(env));
  // Kept only once initialized: a promise left pending by an aborted request would hang every later one.
  await instance.$context;
  ready = instance;
  return instance;
}

/** The `Set-Cookie` value for a session, as better-auth reads it. */
export async function sessionCookie(env: Env, token: string): Promise<string> {
  const { name, attributes } = (await (await auth(env)).$context).authCookies.sessionToken;
  const { path, secure, maxAge } = attributes;
  const signed = `${token}.${await makeSignature(token, env.AUTH_SECRET)}`;
  return generateCookie(name, signed, { path, secure, maxAge, httpOnly: true, sameSite: "Lax" });
}

export async function signOut(env: Env, requestHeaders: Headers): Promise<string[]> {
  // better-auth would pass over a failure to delete the session, and report it as ended.
  const { sessionId } = await readSession(env, requestHeaders, false);
  if (sessionId) await repeating(() => database(env).delete(sessions).where(eq(sessions.id, sessionId)).run());
  const { headers } = await (await auth(env)).api.signOut({ headers: requestHeaders, returnHeaders: true });
  return headers.getSetCookie();
}

/** The session that a cookie names, whatever it may open. With `extend`, the caller must pass `cookies` on. */
export async function readSession(
  env: Env,
  headers: Headers,
  extend: boolean,
): Promise<{ sessionId?: string; cookies: string[] }> {
  const query = { disableRefresh: !extend };
  const found = await (await auth(env)).api.getSession({ headers, query, returnHeaders: true });
  return { sessionId: found.response?.session.id, cookies: found.headers.getSetCookie() };
}
