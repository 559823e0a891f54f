import { createRoute } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { type MemberEnv, requireAdmin } from "../../accounts/index.ts";
import { notFound } from "../../platform/errors.ts";
import { errors, IdParam, json, jsonBody, linkPage, pageOf, router } from "../../platform/routing.ts";
import { liftSuspension, setLimits, suspend } from "./changes.ts";
import { HostedOrganization, LimitChanges, NewSuspension, OrganizationLimits, OrganizationQuery } from "./schemas.ts";
import { listOrganizations, readHosted, readLimits } from "./views.ts";

const requireOperator: MiddlewareHandler<MemberEnv> = (c, next) => {
  if (!c.var.member.inOperatorOrganization) throw notFound("route");
  requireAdmin(c.var.member, "see or change other organizations");
  return next();
};

export const forOperator = {
  tags: ["Operator"],
  description: "For the owners and admins of the operator's organization.",
  middleware: requireOperator,
};
const responses = { 200: json(HostedOrganization, "The organization as it is now"), ...errors };

const list = createRoute({
  ...forOperator,
  method: "get",
  path: "/operator/organizations",
  summary: "List the organizations, with their counts, limits and state",
  request: { query: OrganizationQuery },
  responses: {
    200: pageOf(HostedOrganization, "A page, newest first"),
    ...errors,
  },
});

const read = createRoute({
  ...forOperator,
  method: "get",
  path: "/operator/organizations/{id}",
  summary: "Read one organization's counts, limits and state",
  request: { params: IdParam },
  responses,
});

const update = createRoute({
  ...forOperator,
  method: "put",
  path: "/operator/organizations/{id}",
  summary: "Set an organization's limits, or grant or take away its runner",
  request: { params: IdParam, body: jsonBody(LimitChanges) },
  responses,
});

const suspension = createRoute({
  ...forOperator,
  method: "post",
  path: "/operator/organizations/{id}/suspend",
  summary: "Suspend an organization",
  request: { params: IdParam, body: jsonBody(NewSuspension) },
  responses,
});

const resumption = createRoute({
  ...forOperator,
  method: "post",
  path: "/operator/organizations/{id}/resume",
  summary: "Lift an organization's suspension",
  request: { params: IdParam },
  responses,
});

const ownLimits = createRoute({
  method: "get",
  path: "/organization/limits",
  tags: ["Organization"],
  summary: "Read the limits that the operator has set, and how much of them is used",
  description: "For admins.",
  responses: { 200: json(OrganizationLimits, "Of the caller's organization"), ...errors },
});

export const operatorRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(linkPage(c, await listOrganizations(c.env, c.req.valid("query"))), 200))
  .openapi(read, async (c) => c.json(await readHosted(c.env, c.req.valid("param").id), 200))
  .openapi(update, async (c) => {
    const { id } = c.req.valid("param");
    await setLimits(c.env, c.var.member, id, c.req.valid("json"));
    return c.json(await readHosted(c.env, id), 200);
  })
  .openapi(suspension, async (c) => {
    const { id } = c.req.valid("param");
    await suspend(c.env, c.var.member, id, c.req.valid("json").reason);
    return c.json(await readHosted(c.env, id), 200);
  })
  .openapi(resumption, async (c) => {
    const { id } = c.req.valid("param");
    await liftSuspension(c.env, c.var.member, id);
    return c.json(await readHosted(c.env, id), 200);
  })
  .openapi(ownLimits, async (c) => {
    requireAdmin(c.var.member, "see the organization's limits");
    return c.json(await readLimits(c.env, c.var.member.organizationId), 200);
  });
