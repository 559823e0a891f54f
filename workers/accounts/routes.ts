import { createRoute, z } from "@hono/zod-openapi";
import { cookieOnly, errors, IdParam, json, jsonBody, router } from "../platform/routing.ts";
import { deviceRoutes } from "./device/routes.ts";
import { invitationRoutes } from "./invitations/routes.ts";
import { createKey, listKeys, revokeKey } from "./keys.ts";
import type { MemberEnv } from "./members.ts";
import { changePassword, readProfile, renameUser } from "./profile.ts";
import { AccountChange, ApiKey, CreatedApiKey, NewApiKey, PasswordChange, Profile } from "./schemas.ts";
import { ssoRoutes } from "./sso/routes.ts";

const me = createRoute({
  method: "get",
  path: "/me",
  tags: ["Accounts"],
  summary: "Describe the caller",
  responses: { 200: json(Profile, "The caller and their organizations"), ...errors },
});

const rename = createRoute({
  method: "put",
  path: "/me",
  tags: ["Accounts"],
  security: cookieOnly,
  summary: "Change your name",
  description: "Needs the dashboard's cookie. A key belongs to one organization, and the name to all of them.",
  request: { body: jsonBody(AccountChange) },
  responses: { 204: { description: "Changed" }, ...errors },
});

const password = createRoute({
  method: "put",
  path: "/me/password",
  tags: ["Accounts"],
  security: cookieOnly,
  summary: "Change your password, and sign out everywhere else",
  description: "Needs the cookie of a sign-in by password.",
  request: { body: jsonBody(PasswordChange) },
  responses: { 204: { description: "Changed" }, ...errors },
});

const tags = ["API keys"];

const list = createRoute({
  method: "get",
  path: "/keys",
  tags,
  summary: "List your API keys",
  responses: { 200: json(z.array(ApiKey), "Newest first"), ...errors },
});

const create = createRoute({
  method: "post",
  path: "/keys",
  tags,
  summary: "Create an API key that acts as you",
  request: { body: jsonBody(NewApiKey) },
  responses: { 201: json(CreatedApiKey, "The key, which cannot be read again"), ...errors },
});

const revoke = createRoute({
  method: "delete",
  path: "/keys/{id}",
  tags,
  summary: "Revoke an API key",
  request: { params: IdParam },
  responses: { 204: { description: "Revoked" }, ...errors },
});

export const accountRoutes = router<MemberEnv>()
  .openapi(me, async (c) => c.json(await readProfile(c.env, c.var.member, c.var.signIn), 200))
  .openapi(rename, async (c) => {
    await renameUser(c.env, c.var.signIn, c.req.valid("json").name);
    return c.body(null, 204);
  })
  .openapi(password, async (c) => {
    await changePassword(c.env, c.var.signIn, c.req.valid("json"));
    return c.body(null, 204);
  })
  .openapi(list, async (c) => c.json(await listKeys(c.env, c.var.member), 200))
  .openapi(create, async (c) => c.json(await createKey(c.env, c.var.member, c.req.valid("json")), 201))
  .openapi(revoke, async (c) => {
    await revokeKey(c.env, c.var.member, c.req.valid("param").id);
    return c.body(null, 204);
  })
  .route("/", deviceRoutes)
  .route("/", invitationRoutes)
  .route("/", ssoRoutes);
