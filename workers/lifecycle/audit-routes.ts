import { createRoute } from "@hono/zod-openapi";
import type { MemberEnv } from "../accounts/index.ts";
import { download, downloadResponse } from "../activity/index.ts";
import { AuditEvent, AuditExportQuery, AuditQuery } from "../activity/schemas.ts";
import { errors, linkPage, pageOf, router } from "../platform/routing.ts";
import { listAuditEvents } from "./audit-log.ts";

const tags = ["Activity"];
const description = "Admins see every event, and members those that they made.";
/** A page takes two of a request's 1,000 queries. */
const EXPORT_PAGE = 2500;

const list = createRoute({
  method: "get",
  path: "/audit",
  tags,
  summary: "List who changed what",
  description,
  request: { query: AuditQuery },
  responses: { 200: pageOf(AuditEvent, "Newest first"), ...errors },
});

const exportEvents = createRoute({
  method: "get",
  path: "/audit/export",
  tags,
  summary: "Export who changed what, as JSON Lines or CSV",
  description,
  request: { query: AuditExportQuery },
  responses: { 200: downloadResponse, ...errors },
});

export const auditRoutes = router<MemberEnv>()
  .openapi(list, async (c) =>
    c.json(linkPage(c, await listAuditEvents(c.env, c.var.member, c.req.valid("query"))), 200),
  )
  .openapi(exportEvents, (c) => {
    const { format, ...filters } = c.req.valid("query");
    return download({
      format,
      name: "changes",
      columns: AuditEvent.keyof().options,
      readPage: (cursor) => listAuditEvents(c.env, c.var.member, { ...filters, cursor, limit: EXPORT_PAGE }),
    });
  });
