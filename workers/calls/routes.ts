import { createRoute, z } from "@hono/zod-openapi";
import { type Access, allServers, freshAccess, type KnownServer } from "../access/index.ts";
import type { MemberEnv } from "../accounts/index.ts";
import { runtimeOf } from "../platform/env.ts";
import { notFound } from "../platform/errors.ts";
import { asObject } from "../platform/json.ts";
import { errors, IdParam, json, jsonBody, router } from "../platform/routing.ts";
import { canSee } from "../servers/index.ts";
import { activityRoutes } from "./activity-routes.ts";
import { approvalRoutes } from "./approvals/routes.ts";
import { explainRoutes } from "./explain/routes.ts";
import { runTool } from "./run-tool.ts";
import { CatalogView, ToolGroup, ToolRun, ToolRunOutcome } from "./schemas.ts";
import { listToolGroups, viewCatalog } from "./tool-views.ts";

const tags = ["Tools"];

const list = createRoute({
  method: "get",
  path: "/mcp/tools",
  tags,
  summary: "List the tools that you can call, by server",
  responses: { 200: json(z.array(ToolGroup), "The built-in group first"), ...errors },
});

const catalog = createRoute({
  method: "get",
  path: "/mcp/servers/{id}/catalog",
  tags,
  summary: "Read a server's stored tools, prompts and resources",
  request: { params: IdParam },
  responses: {
    200: json(CatalogView, "Switched off and withheld ones too. For its owner and admins, those of every login"),
    ...errors,
  },
});

const run = createRoute({
  method: "post",
  path: "/mcp/servers/{id}/call",
  tags,
  summary: "Call a tool",
  request: { params: IdParam, body: jsonBody(ToolRun) },
  responses: { 200: json(ToolRunOutcome, "The tool's result, or the server's error"), ...errors },
});

export const callRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(await listToolGroups(c.env, await freshAccess(c.env, c.var.member)), 200))
  .openapi(catalog, async (c) => {
    const server = serverWithId(await freshAccess(c.env, c.var.member), c.req.valid("param").id);
    return c.json(await viewCatalog(c.env, c.var.member, server), 200);
  })
  .openapi(run, async (c) => {
    const outcome = await runTool(runtimeOf(c), await freshAccess(c.env, c.var.member), {
      serverId: c.req.valid("param").id,
      name: c.req.valid("json").name,
      arguments: asObject(c.var.body).arguments,
      requestBytes: Buffer.byteLength(await c.req.text()),
      signal: c.req.raw.signal,
    });
    return c.json(outcome, 200);
  })
  .route("/", approvalRoutes)
  .route("/", explainRoutes)
  .route("/", activityRoutes);

function serverWithId(access: Access, id: string): KnownServer {
  const server = allServers(access).find((each) => each.id === id);
  if (server === undefined || !canSee(access.member, server.row)) throw notFound("server");
  return server;
}
