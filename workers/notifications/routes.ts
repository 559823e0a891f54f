import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../accounts/index.ts";
import { errors, IdParam, json, jsonBody, linkPage, pageOf, router } from "../platform/routing.ts";
import { countUnread, listNotifications, markAllRead, setRead } from "./inbox.ts";
import { InboxQuery, Notification, UnreadCount } from "./schemas.ts";
import { webhookRoutes } from "./webhooks/routes.ts";

const tags = ["Notifications"];

const list = createRoute({
  method: "get",
  path: "/notifications",
  tags,
  summary: "List your notifications",
  request: { query: InboxQuery },
  responses: { 200: pageOf(Notification, "Newest first"), ...errors },
});

const count = createRoute({
  method: "get",
  path: "/notifications/unread-count",
  tags,
  summary: "Count your unread notifications",
  responses: { 200: json(UnreadCount, "The count"), ...errors },
});

const readAll = createRoute({
  method: "post",
  path: "/notifications/read-all",
  tags,
  summary: "Mark all your notifications as read",
  responses: { 204: { description: "Marked" }, ...errors },
});

const update = createRoute({
  method: "put",
  path: "/notifications/{id}",
  tags,
  summary: "Mark a notification as read or unread, for yourself",
  request: { params: IdParam, body: jsonBody(z.strictObject({ read: z.boolean() })) },
  responses: { 200: json(Notification, "The notification after the change"), ...errors },
});

export const notificationRoutes = router<MemberEnv>()
  .openapi(list, async (c) =>
    c.json(linkPage(c, await listNotifications(c.env, c.var.member, c.req.valid("query"))), 200),
  )
  .openapi(count, async (c) => c.json({ count: await countUnread(c.env, c.var.member) }, 200))
  .openapi(readAll, async (c) => {
    await markAllRead(c.env, c.var.member);
    return c.body(null, 204);
  })
  .openapi(update, async (c) => {
    return c.json(await setRead(c.env, c.var.member, c.req.valid("param").id, c.req.valid("json").read), 200);
  })
  .route("/", webhookRoutes);
