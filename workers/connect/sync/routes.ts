import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { runtimeOf } from "../../platform/env.ts";
import { errors, json, jsonBody, router } from "../../platform/routing.ts";
import { listSyncedClients, readSyncSource, switchSync } from "./launcher.ts";
import { SyncChange, SyncClientId, SyncedClient } from "./schemas.ts";

const tags = ["Synchronization"];

const list = createRoute({
  method: "get",
  path: "/sync",
  tags,
  summary: "List the clients whose configuration the launcher can keep current",
  description: "Empty for all but the operator, and on Cloudflare.",
  responses: { 200: json(z.array(SyncedClient), "Each with its last result"), ...errors },
});

const change = createRoute({
  method: "put",
  path: "/sync/{client}",
  tags,
  summary: "Switch a client's synchronization on or off",
  description: "On, it gets a new `mcp` key of yours, and your servers. Off, its entries and its key are removed.",
  request: { params: z.object({ client: SyncClientId }), body: jsonBody(SyncChange) },
  responses: { 200: json(SyncedClient, "The client, with the result"), ...errors },
});

export const syncRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(await listSyncedClients(c.env, c.var.member), 200))
  .openapi(change, async (c) =>
    c.json(await switchSync(c.env, c.var.member, c.req.valid("param").client, c.req.valid("json")), 200),
  );

/** For the launcher alone, so it is not in the OpenAPI document. */
export const syncSourceRoute = router().get("/sync/source", async (c) =>
  c.json(await readSyncSource(runtimeOf(c), c.req.raw)),
);
