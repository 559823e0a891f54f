import { createRoute, z } from "@hono/zod-openapi";
import { requireOwnOrigin } from "../../platform/origin.ts";
import { errors, json, jsonBody, redirect, router } from "../../platform/routing.ts";
import { readSignIn } from "../sign-ins.ts";
import { finishSso, startSso } from "./flow.ts";
import { requireProvider, soleOrganizationWithSso } from "./providers.ts";
import { OrganizationId, SsoStart } from "./schemas.ts";
import { liftRequirement } from "./settings.ts";

const open = { tags: ["Single sign-on"], security: [] };

const defaultOffer = createRoute({
  ...open,
  method: "get",
  path: "/auth/sso",
  summary: "Find out whose single sign-on to offer to a visitor who names no organization",
  responses: {
    200: json(z.object({ organizationId: z.string().nullable() }), "The only organization, if it has single sign-on"),
  },
});

const offer = createRoute({
  ...open,
  method: "get",
  path: "/auth/sso/{organizationId}",
  summary: "Find out whether an organization offers single sign-on",
  request: { params: OrganizationId },
  responses: { 200: json(z.object({ name: z.string(), required: z.boolean() }), "It does"), ...errors },
});

const start = createRoute({
  ...open,
  method: "post",
  path: "/auth/sso/start",
  summary: "Begin a single sign-on in this browser",
  request: { body: jsonBody(SsoStart) },
  responses: { 200: json(z.object({ url: z.string() }), "The provider's page to go to"), ...errors },
});

const callback = createRoute({
  ...open,
  method: "get",
  path: "/auth/sso/callback/{organizationId}",
  summary: "Where the provider sends the browser back to",
  request: { params: OrganizationId },
  responses: { 302: redirect("To the dashboard, signed in or with the reason why not"), ...errors },
});

const lift = createRoute({
  ...open,
  method: "post",
  path: "/auth/sso/lift",
  summary: "Stop requiring single sign-on, when the provider has failed",
  description: "Needs the cookie of an owner who signed in by password.",
  request: { body: jsonBody(OrganizationId) },
  responses: { 204: { description: "Passwords open the organization again" }, ...errors },
});

export const openSsoRoutes = router()
  .openapi(defaultOffer, async (c) => c.json({ organizationId: await soleOrganizationWithSso(c.env) }, 200))
  .openapi(offer, async (c) => {
    const { organizationName, required } = await requireProvider(c.env, c.req.valid("param").organizationId);
    return c.json({ name: organizationName, required }, 200);
  })
  .openapi(start, async (c) => {
    requireOwnOrigin(c.env, c.req.raw);
    return c.json({ url: await startSso(c, c.req.valid("json")) }, 200);
  })
  .openapi(callback, async (c) => c.redirect(await finishSso(c, c.req.valid("param").organizationId), 302))
  .openapi(lift, async (c) => {
    requireOwnOrigin(c.env, c.req.raw);
    await liftRequirement(c.env, await readSignIn(c.env, c.req.raw.headers), c.req.valid("json").organizationId);
    return c.body(null, 204);
  });
