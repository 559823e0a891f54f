import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { errors, json, router } from "../../platform/routing.ts";
import { listPresets } from "./listing.ts";
import { Preset } from "./schemas.ts";

const list = createRoute({
  method: "get",
  path: "/mcp/presets",
  tags: ["Servers"],
  summary: "List the presets",
  description: 'Add one as a server with `source: {kind: "preset", presetName}`.',
  responses: { 200: json(z.array(Preset), "The catalog, by name"), ...errors },
});

export const presetRoutes = router<MemberEnv>().openapi(list, (c) => c.json(listPresets(), 200));
