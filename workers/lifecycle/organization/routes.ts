import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { runtimeOf } from "../../platform/env.ts";
import { errors, json, jsonBody, router } from "../../platform/routing.ts";
import { Organization, OrganizationChanges, OrganizationExport } from "../schemas.ts";
import { updateOrganization } from "./changes.ts";
import { deleteOrganization } from "./deletion.ts";
import { exportFileName, exportOrganization } from "./export.ts";
import { readOrganization } from "./organization.ts";

const tags = ["Organization"];

const read = createRoute({
  method: "get",
  path: "/organization",
  tags,
  summary: "Read the organization's name and policies",
  responses: { 200: json(Organization, "The caller's organization"), ...errors },
});

const update = createRoute({
  method: "put",
  path: "/organization",
  tags,
  summary: "Change the organization's name or policies",
  description: "For admins.",
  request: { body: jsonBody(OrganizationChanges) },
  responses: { 200: json(Organization, "The organization after the change"), ...errors },
});

const download = createRoute({
  method: "get",
  path: "/organization/export",
  tags,
  summary: "Export the organization's configuration, without secrets",
  description: "For owners.",
  responses: { 200: json(OrganizationExport, "A file to download"), ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/organization",
  tags,
  summary: "Delete the organization with all that it stored",
  description: "For owners. The operator's organization cannot be deleted.",
  request: {
    query: z.object({
      confirm: z.string("must be the organization's exact name.").describe("The organization's name"),
    }),
  },
  responses: { 204: { description: "Deleted" }, ...errors },
});

export const organizationRoutes = router<MemberEnv>()
  .openapi(read, async (c) => c.json(await readOrganization(c.env, c.var.member.organizationId), 200))
  .openapi(update, async (c) => c.json(await updateOrganization(c.env, c.var.member, c.req.valid("json")), 200))
  .openapi(download, async (c) => {
    const exported = await exportOrganization(c.env, c.var.member);
    c.header("content-disposition", `attachment; filename="${exportFileName(exported)}"`);
    return c.json(exported, 200);
  })
  .openapi(remove, async (c) => {
    await deleteOrganization(runtimeOf(c), c.var.member, c.req.valid("query").confirm);
    return c.body(null, 204);
  });
