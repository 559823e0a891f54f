import { createRoute } from "@hono/zod-openapi";
import type { MemberEnv } from "../accounts/index.ts";
import { errors, IdParam, json, router } from "../platform/routing.ts";
import { Health } from "./schemas.ts";
import { viewHealth } from "./views.ts";

const read = createRoute({
  method: "get",
  path: "/mcp/servers/{id}/health",
  tags: ["Health"],
  summary: "Read a server's uptime, latency and incidents of the last 30 days",
  request: { params: IdParam },
  responses: { 200: json(Health, "What its monitor has found"), ...errors },
});

export const healthRoutes = router<MemberEnv>().openapi(read, async (c) =>
  c.json(await viewHealth(c.env, c.var.member, c.req.valid("param").id), 200),
);
