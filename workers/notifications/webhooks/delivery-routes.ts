import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { errors, IdParam, json, linkPage, pageOf, router } from "../../platform/routing.ts";
import { Delivery, PageQuery } from "../schemas.ts";
import { listDeliveries, redeliver, testWebhook } from "./deliveries.ts";

const tags = ["Webhooks"];

const test = createRoute({
  method: "post",
  path: "/webhooks/{id}/test",
  tags,
  summary: "Send a test event, once, and wait for the answer",
  request: { params: IdParam },
  responses: { 200: json(Delivery, "The delivery, whether or not it arrived"), ...errors },
});

const list = createRoute({
  method: "get",
  path: "/webhooks/{id}/deliveries",
  tags,
  summary: "Read a webhook's delivery log",
  request: { params: IdParam, query: PageQuery },
  responses: { 200: pageOf(Delivery, "Newest first"), ...errors },
});

const sendAgain = createRoute({
  method: "post",
  path: "/webhooks/{id}/deliveries/{deliveryId}/redeliver",
  tags,
  summary: "Send a delivery again, with the same `webhook-id`",
  request: { params: IdParam.extend({ deliveryId: z.string() }) },
  responses: { 202: json(Delivery, "The delivery, which is pending again"), ...errors },
});

export const deliveryRoutes = router<MemberEnv>()
  .openapi(test, async (c) => c.json(await testWebhook(c.env, c.var.member, c.req.valid("param").id), 200))
  .openapi(list, async (c) => {
    const { id } = c.req.valid("param");
    return c.json(linkPage(c, await listDeliveries(c.env, c.var.member, id, c.req.valid("query"))), 200);
  })
  .openapi(sendAgain, async (c) => {
    const { id, deliveryId } = c.req.valid("param");
    return c.json(await redeliver(c.env, c.var.member, id, deliveryId), 202);
  });
