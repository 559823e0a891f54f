import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../accounts/index.ts";
import { errors, json, jsonBody, router } from "../platform/routing.ts";
import { priceRoutes } from "./price-routes.ts";
import { listModels, testProvider } from "./probes.ts";
import { deleteProvider, listProviders, putProvider, readProvider } from "./providers.ts";
import { Provider, ProviderName, ProviderSettings, ProviderTest } from "./schemas.ts";

const tags = ["Models"];
const params = z.object({ name: ProviderName });

const list = createRoute({
  method: "get",
  path: "/providers",
  tags,
  summary: "List model providers",
  responses: { 200: json(z.array(Provider), "Oldest first, and then those without a record"), ...errors },
});

const read = createRoute({
  method: "get",
  path: "/providers/{name}",
  tags,
  summary: "Read a model provider",
  request: { params },
  responses: { 200: json(Provider, "The provider, without its key"), ...errors },
});

const put = createRoute({
  method: "put",
  path: "/providers/{name}",
  tags,
  summary: "Create or update a model provider",
  request: { params, body: jsonBody(ProviderSettings) },
  responses: { 200: json(Provider, "The provider, without its key"), ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/providers/{name}",
  tags,
  summary: "Delete a model provider",
  request: { params },
  responses: { 204: { description: "Deleted. Agents that name it cannot run until it is set up again" }, ...errors },
});

const test = createRoute({
  method: "post",
  path: "/providers/{name}/test",
  tags,
  summary: "Ask a provider's default model for a word or, if it was given none, for its list of models",
  request: { params },
  responses: { 200: json(ProviderTest, "How it went"), ...errors },
});

const models = createRoute({
  method: "get",
  path: "/providers/{name}/models",
  tags,
  summary: "List the models that a provider offers",
  request: { params },
  responses: {
    200: json(z.array(z.string()), "Their names, in order"),
    ...errors,
    409: { ...errors[409], description: "The provider gives no list with this key or URL" },
    503: { ...errors[503], description: "The provider is busy, or cannot be reached" },
  },
});

export const providerRoutes = router<MemberEnv>()
  .openapi(test, async (c) => c.json(await testProvider(c.env, c.var.member, c.req.valid("param").name), 200))
  .openapi(models, async (c) => c.json(await listModels(c.env, c.var.member, c.req.valid("param").name), 200))
  .openapi(list, async (c) => c.json(await listProviders(c.env, c.var.member), 200))
  .openapi(read, async (c) => c.json(await readProvider(c.env, c.var.member, c.req.valid("param").name), 200))
  .openapi(put, async (c) =>
    c.json(await putProvider(c.env, c.var.member, c.req.valid("param").name, c.req.valid("json")), 200),
  )
  .openapi(remove, async (c) => {
    await deleteProvider(c.env, c.var.member, c.req.valid("param").name);
    return c.body(null, 204);
  })
  .route("/", priceRoutes);
