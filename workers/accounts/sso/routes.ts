import { createRoute } from "@hono/zod-openapi";
import { cookieOnly, errors, json, jsonBody, router } from "../../platform/routing.ts";
import type { MemberEnv } from "../members.ts";
import { readLink, unlink } from "./links.ts";
import { SsoChange, SsoLink, SsoSettings } from "./schemas.ts";
import { changeSsoSettings, readSsoSettings, removeSso } from "./settings.ts";

const tags = ["Single sign-on"];

const read = createRoute({
  method: "get",
  path: "/sso",
  tags,
  summary: "Read the organization's single sign-on",
  responses: { 200: json(SsoSettings, "The settings, without the client secret"), ...errors },
});

const change = createRoute({
  method: "put",
  path: "/sso",
  tags,
  summary: "Set up or change single sign-on",
  description:
    "Only an owner can change `issuer`, `clientId` or `clientSecret`. A new `issuer` drops the secret and turns off `required` and `autoJoin`, unless the same request gives them.",
  request: { body: jsonBody(SsoChange) },
  responses: { 200: json(SsoSettings, "The settings after the change"), ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/sso",
  tags,
  summary: "Remove single sign-on",
  responses: { 204: { description: "Removed" }, ...errors },
});

const link = createRoute({
  method: "get",
  path: "/me/sso",
  tags,
  summary: "Find out whether you have linked an identity at the provider",
  responses: { 200: json(SsoLink, "The state of your link"), ...errors },
});

const removeLink = createRoute({
  method: "delete",
  path: "/me/sso",
  tags,
  security: cookieOnly,
  summary: "Unlink your identity",
  description: "Needs the cookie of a sign-in by password.",
  responses: { 204: { description: "Unlinked" }, ...errors },
});

export const ssoRoutes = router<MemberEnv>()
  .openapi(read, async (c) => c.json(await readSsoSettings(c.env, c.var.member), 200))
  .openapi(change, async (c) => c.json(await changeSsoSettings(c.env, c.var.member, c.req.valid("json")), 200))
  .openapi(remove, async (c) => {
    await removeSso(c.env, c.var.member);
    return c.body(null, 204);
  })
  .openapi(link, async (c) => c.json(await readLink(c.env, c.var.member), 200))
  .openapi(removeLink, async (c) => {
    await unlink(c.env, c.var.member, c.var.signIn);
    return c.body(null, 204);
  });
