import type { CookieOptions } from "hono/utils/cookie";
import type { Env } from "../platform/env.ts";

/** Browsers share cookies between the ports of a host, and instances may run side by side. */
export function cookiePrefix(env: Env): string {
  const { port } = new URL(env.PUBLIC_URL);
  return port ? `patchbay-${port}` : "patchbay";
}

/** As better-auth names it. */
export function sessionCookieName(env: Env): string {
  return `${env.PUBLIC_URL.startsWith("https:") ? "__Secure-" : ""}${cookiePrefix(env)}.session_token`;
}

/** One of Patchbay's cookies other than the session's. `__Host-` keeps a neighbouring subdomain from planting it. */
export function ownCookie(env: Env, purpose: string, maxAge: number): { name: string; options: CookieOptions } {
  const secure = env.PUBLIC_URL.startsWith("https:");
  return {
    name: `${secure ? "__Host-" : ""}${cookiePrefix(env)}.${purpose}`,
    options: { path: "/", httpOnly: true, sameSite: "Lax", secure, maxAge },
  };
}
