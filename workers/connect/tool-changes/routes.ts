import { createRoute } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { errors, IdParam, json, jsonBody, linkPage, pageOf, router } from "../../platform/routing.ts";
import { Server } from "../../servers/schemas.ts";
import { Acceptance, ToolChange, ToolChangeQuery } from "../schemas.ts";
import { acceptToolChanges, listToolChanges } from "./review.ts";

const tags = ["Tools"];

const list = createRoute({
  method: "get",
  path: "/mcp/servers/{id}/changes",
  tags,
  summary: "List the changes to a server's tools",
  description: "For its owner and admins.",
  request: { params: IdParam, query: ToolChangeQuery },
  responses: { 200: pageOf(ToolChange, "Newest first"), ...errors },
});

const accept = createRoute({
  method: "post",
  path: "/mcp/servers/{id}/changes/accept",
  tags,
  summary: "Accept held changes, so that their tools are offered",
  description: "A change that is no longer held answers 409, so nobody accepts a version that they have not seen.",
  request: { params: IdParam, body: jsonBody(Acceptance) },
  responses: { 200: json(Server, "The server afterwards"), ...errors },
});

export const changeRoutes = router<MemberEnv>()
  .openapi(list, async (c) => {
    const { id } = c.req.valid("param");
    return c.json(linkPage(c, await listToolChanges(c.env, c.var.member, id, c.req.valid("query"))), 200);
  })
  .openapi(accept, async (c) => {
    const { id } = c.req.valid("param");
    return c.json(await acceptToolChanges(c.env, c.var.member, id, c.req.valid("json")), 200);
  });
