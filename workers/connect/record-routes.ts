import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../accounts/index.ts";
import { runtimeOf } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { linkNextPage, pageOf } from "../platform/paging.ts";
import { errors, IdParam, json, router } from "../platform/routing.ts";
import { Server } from "../servers/schemas.ts";
import { listServers, readServer } from "./server-views.ts";
import { deleteServer } from "./update-server.ts";

const tags = ["Servers"];

const list = createRoute({
  method: "get",
  path: "/mcp/servers",
  tags,
  summary: "List the servers that you own or that are shared with you; for admins, all",
  request: {
    query: z.object({
      limit: z.coerce.number().int().min(1).max(limits.serversPerOrganization).optional(),
      cursor: z.string().optional(),
    }),
  },
  responses: { 200: pageOf(Server, "By name. All of them, without `limit`"), ...errors },
});

const read = createRoute({
  method: "get",
  path: "/mcp/servers/{id}",
  tags,
  summary: "Read a server",
  request: { params: IdParam },
  responses: { 200: json(Server, "The server"), ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/mcp/servers/{id}",
  tags,
  summary: "Delete a server, with its secrets, logins, catalogs, process and install",
  request: { params: IdParam },
  responses: { 204: { description: "Deleted" }, ...errors },
});

export const serverRoutes = router<MemberEnv>()
  .openapi(list, async (c) => {
    const query = c.req.valid("query");
    const { page, nextCursor } = await listServers(c.env, c.var.member, query);
    linkNextPage(c, nextCursor);
    return c.json(page, 200);
  })
  .openapi(read, async (c) => c.json(await readServer(c.env, c.var.member, c.req.valid("param").id), 200))
  .openapi(remove, async (c) => {
    await deleteServer(runtimeOf(c), c.var.member, c.req.valid("param").id);
    return c.body(null, 204);
  });
