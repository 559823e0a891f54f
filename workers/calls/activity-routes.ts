import { createRoute } from "@hono/zod-openapi";
import type { Context } from "hono";
import { isAdmin, type MemberEnv } from "../accounts/index.ts";
import {
  download,
  downloadResponse,
  type LogReader,
  listCalls,
  openLog,
  readCall,
  summarizeCalls,
} from "../activity/index.ts";
import {
  ActivitySummary,
  CallDetail,
  CallEntry,
  CallExportQuery,
  CallQuery,
  SummaryQuery,
} from "../activity/schemas.ts";
import { errors, IdParam, json, linkPage, pageOf, router } from "../platform/routing.ts";

const tags = ["Activity"];
const description = "Members get their own calls, and admins everyone's.";
const EXPORT_PAGE = 1000;

const list = createRoute({
  method: "get",
  path: "/activity",
  tags,
  summary: "List calls",
  description: `${description} A filtered page may be short, or empty, and still have a next one.`,
  request: { query: CallQuery },
  responses: { 200: pageOf(CallEntry, "Newest first"), ...errors },
});

const summarize = createRoute({
  method: "get",
  path: "/activity/summary",
  tags,
  summary: "Count calls and errors over time, and rank tools",
  description,
  request: { query: SummaryQuery },
  responses: { 200: json(ActivitySummary, "The summary"), ...errors },
});

const exportCalls = createRoute({
  method: "get",
  path: "/activity/export",
  tags,
  summary: "Export calls as JSON Lines or CSV",
  description: `${description} Arguments and results are left out.`,
  request: { query: CallExportQuery },
  responses: { 200: downloadResponse, ...errors },
});

const read = createRoute({
  method: "get",
  path: "/activity/{id}",
  tags,
  summary: "Read a call, with its arguments and result if they were kept",
  description,
  request: { params: IdParam },
  responses: { 200: json(CallDetail, "The call"), ...errors },
});

export const activityRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(linkPage(c, await listCalls(await logOf(c), c.req.valid("query"))), 200))
  .openapi(summarize, async (c) => c.json(await summarizeCalls(await logOf(c), c.req.valid("query").range), 200))
  .openapi(exportCalls, async (c) => {
    const { format, ...filters } = c.req.valid("query");
    const reader = await logOf(c);
    return download({
      format,
      name: "calls",
      columns: CallEntry.keyof().options,
      readPage: (cursor) => listCalls(reader, { ...filters, cursor, limit: EXPORT_PAGE }),
    });
  })
  .openapi(read, async (c) => c.json(await readCall(await logOf(c), c.req.valid("param").id), 200));

function logOf({ env, var: { member } }: Context<MemberEnv>): Promise<LogReader> {
  return openLog(env, member.organizationId, isAdmin(member) ? undefined : member.id);
}
