import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { errors, IdParam, json, jsonBody, router } from "../../platform/routing.ts";
import { NewWebhook, Webhook, WebhookChanges, WebhookWithSecret } from "../schemas.ts";
import { createWebhook, deleteWebhook, rotateSigningSecret, updateWebhook } from "./changes.ts";
import { deliveryRoutes } from "./delivery-routes.ts";
import { listWebhooks, readWebhook } from "./views.ts";

const tags = ["Webhooks"];

const list = createRoute({
  method: "get",
  path: "/webhooks",
  tags,
  summary: "List the organization's webhooks, as an admin",
  responses: { 200: json(z.array(Webhook), "By name"), ...errors },
});

const create = createRoute({
  method: "post",
  path: "/webhooks",
  tags,
  summary: "Add a webhook",
  request: { body: jsonBody(NewWebhook) },
  responses: { 201: json(WebhookWithSecret, "The webhook, with its signing secret"), ...errors },
});

const read = createRoute({
  method: "get",
  path: "/webhooks/{id}",
  tags,
  summary: "Read a webhook",
  request: { params: IdParam },
  responses: { 200: json(Webhook, "The webhook"), ...errors },
});

const update = createRoute({
  method: "put",
  path: "/webhooks/{id}",
  tags,
  summary: "Change the fields that are given",
  description: "Pending deliveries are tried again at once, with the new settings.",
  request: { params: IdParam, body: jsonBody(WebhookChanges) },
  responses: { 200: json(Webhook, "The webhook after the change"), ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/webhooks/{id}",
  tags,
  summary: "Delete a webhook, with its deliveries",
  request: { params: IdParam },
  responses: { 204: { description: "Deleted" }, ...errors },
});

const rotate = createRoute({
  method: "post",
  path: "/webhooks/{id}/rotate-secret",
  tags,
  summary: "Replace the signing secret",
  description: "For a day, deliveries carry a signature by the old secret too.",
  request: { params: IdParam },
  responses: { 200: json(WebhookWithSecret, "The webhook, with its new secret"), ...errors },
});

export const webhookRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(await listWebhooks(c.env, c.var.member), 200))
  .openapi(create, async (c) => c.json(await createWebhook(c.env, c.var.member, c.req.valid("json")), 201))
  .openapi(read, async (c) => c.json(await readWebhook(c.env, c.var.member, c.req.valid("param").id), 200))
  .openapi(update, async (c) => {
    return c.json(await updateWebhook(c.env, c.var.member, c.req.valid("param").id, c.req.valid("json")), 200);
  })
  .openapi(remove, async (c) => {
    await deleteWebhook(c.env, c.var.member, c.req.valid("param").id);
    return c.body(null, 204);
  })
  .openapi(rotate, async (c) => c.json(await rotateSigningSecret(c.env, c.var.member, c.req.valid("param").id), 200))
  .route("/", deliveryRoutes);
