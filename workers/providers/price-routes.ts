import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../accounts/index.ts";
import { errors, json, jsonBody, router } from "../platform/routing.ts";
import { deletePrice, listPrices, putPrice } from "./prices.ts";
import { ModelName, Price, PriceSettings } from "./schemas.ts";

// A model's name may hold slashes, so it is in no path.
const shared = { path: "/model-prices", tags: ["Models"] } as const satisfies { path: string; tags: string[] };

const list = createRoute({
  ...shared,
  method: "get",
  summary: "List models' prices and context windows",
  responses: { 200: json(z.array(Price), "By model"), ...errors },
});

const put = createRoute({
  ...shared,
  method: "put",
  summary: "Set a model's prices and context window",
  request: { body: jsonBody(PriceSettings) },
  responses: { 200: json(Price, "The entry, which counts from the next turn"), ...errors },
});

const remove = createRoute({
  ...shared,
  method: "delete",
  summary: "Delete the organization's own entry for a model",
  request: { query: z.object({ model: ModelName }) },
  responses: { 204: { description: "Deleted. A shipped entry of that name counts again" }, ...errors },
});

export const priceRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(await listPrices(c.env, c.var.member.organizationId), 200))
  .openapi(put, async (c) => c.json(await putPrice(c.env, c.var.member, c.req.valid("json")), 200))
  .openapi(remove, async (c) => {
    await deletePrice(c.env, c.var.member, c.req.valid("query").model);
    return c.body(null, 204);
  });
