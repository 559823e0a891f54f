import type { MiddlewareHandler } from "hono";
import { admit, type MemberEnv, readSignIn, setCookies } from "../accounts/index.ts";
import { runtimeOf } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { requireOwnOrigin } from "../platform/origin.ts";
import { checkKey, presentedKey } from "./key-check.ts";

/** Admits a `manage` key, or the dashboard's cookie. A key belongs to one organization; a cookie's request names one. */
export const requireMember: MiddlewareHandler<MemberEnv> = async (c, next) => {
  const key = presentedKey(c.req.raw);
  if (key !== undefined || c.req.header("cookie") === undefined) {
    const { member, keyId } = await checkKey(runtimeOf(c), key, "manage");
    c.set("member", { ...member, keyId });
    return next();
  }

  const signIn = await readSignIn(c.env, c.req.raw.headers, { extend: true });
  if (signIn === undefined) throw new ApiError(401, "unauthenticated", "Sign in first.");
  if (c.req.method !== "GET" && c.req.method !== "HEAD") requireOwnOrigin(c.env, c.req.raw);
  c.set("member", admit(signIn, c.req.header("x-patchbay-organization")));
  c.set("signIn", signIn);
  setCookies(c, signIn.cookies);
  return next();
};
