import { createRoute } from "@hono/zod-openapi";
import { readSignIn, setCookies, startSession } from "../../accounts/index.ts";
import { runtimeOf } from "../../platform/env.ts";
import { refuseForeignOrigin } from "../../platform/origin.ts";
import { errors, json, jsonBody, router } from "../../platform/routing.ts";
import { PasswordReset, ResetDetails, ResetToken } from "../schemas.ts";
import { describeReset, resetPassword } from "./reset.ts";

const open = { tags: ["Accounts"], security: [] };

const describe = createRoute({
  ...open,
  method: "post",
  path: "/password-reset/describe",
  summary: "Find out what a password-reset link would do",
  request: { body: jsonBody(ResetToken) },
  responses: { 200: json(ResetDetails, "The link is valid"), ...errors },
});

const reset = createRoute({
  ...open,
  method: "post",
  path: "/password-reset",
  summary: "Set a new password with a reset link",
  request: { body: jsonBody(PasswordReset) },
  responses: { 200: json(ResetDetails, "Changed and signed in. Every other sign-in has ended"), ...errors },
});

export const passwordResetRoutes = router()
  .openapi(describe, async (c) => {
    refuseForeignOrigin(c.env, c.req.raw);
    return c.json(await describeReset(c.env, c.req.valid("json").token), 200);
  })
  .openapi(reset, async (c) => {
    refuseForeignOrigin(c.env, c.req.raw);
    const { person, details } = await resetPassword(runtimeOf(c), c.req.valid("json"));
    setCookies(c, [await startSession(c.env, person.userId, await readSignIn(c.env, c.req.raw.headers))]);
    return c.json(details, 200);
  });
