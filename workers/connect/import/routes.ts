import { createRoute } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { runtimeOf } from "../../platform/env.ts";
import { errors, json, jsonBody, router } from "../../platform/routing.ts";
import { importServers } from "./import-servers.ts";
import { ImportRequest, ImportResult } from "./schemas.ts";

const importConfig = createRoute({
  method: "post",
  path: "/mcp/import",
  tags: ["Servers"],
  summary: "Add the servers of an MCP client's config, or preview them",
  description: "An entry that cannot be added is skipped with its reason, and the others are added and tested.",
  request: { body: jsonBody(ImportRequest) },
  responses: {
    200: json(ImportResult, "A preview, or an import that added nothing"),
    201: json(ImportResult, "The servers that were added"),
    ...errors,
  },
});

export const importRoutes = router<MemberEnv>().openapi(importConfig, async (c) => {
  const request = c.req.valid("json");
  const result = await importServers(runtimeOf(c), c.var.member, request);
  return request.dryRun || result.servers.length === 0 ? c.json(result, 200) : c.json(result, 201);
});
