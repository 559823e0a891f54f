import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../accounts/index.ts";
import { notFound } from "../platform/errors.ts";
import { errors, IdParam, linkPage, pageOf, router } from "../platform/routing.ts";
import { openArtifact } from "./artifacts.ts";
import { EventQuery, ExecutionEvent } from "./schemas.ts";
import { executionOf } from "./stub.ts";
import { LogLine, logOf } from "./timeline.ts";
import { ownExecution } from "./views.ts";

const tags = ["Executions"];
const paged = { params: IdParam, query: EventQuery };

const traces = createRoute({
  method: "get",
  path: "/executions/{id}/traces",
  tags,
  summary: "List an execution's events: its turns, its calls with arguments and results, and the rest",
  request: paged,
  responses: { 200: pageOf(ExecutionEvent, "A page, oldest first"), ...errors },
});

const logs = createRoute({
  method: "get",
  path: "/executions/{id}/logs",
  tags,
  summary: "Read an execution's events as lines for people",
  request: paged,
  responses: { 200: pageOf(LogLine, "A page, oldest first"), ...errors },
});

/** One event of the stream, which is what tools take the schema of `text/event-stream` for. */
const streamedEvent = z.object({
  id: z.string().describe("The event's `seq`"),
  event: z.literal("message").optional(),
  data: z.string().meta({
    contentMediaType: "application/json",
    contentSchema: { $ref: "#/components/schemas/ExecutionEvent" },
  }),
});

const stream = createRoute({
  method: "get",
  path: "/executions/{id}/stream",
  tags,
  summary: "Follow an execution's events. Resume with `cursor` or the header Last-Event-ID",
  request: paged,
  responses: {
    200: { description: "Server-sent events", content: { "text/event-stream": { schema: streamedEvent } } },
    204: { description: "It has ended, and there are no later events" },
    ...errors,
  },
});

const artifact = createRoute({
  method: "get",
  path: "/executions/{id}/artifacts/{artifactId}",
  tags,
  summary: "Download an artifact",
  request: { params: IdParam.extend({ artifactId: z.string().max(128) }) },
  responses: {
    200: {
      description: "The file, in the type that it was saved with",
      content: { "*/*": { schema: { type: "string", format: "binary" } } },
    },
    ...errors,
  },
});

export const contentRoutes = router<MemberEnv>()
  .openapi(traces, async (c) => {
    const { id } = await ownExecution(c.env, c.var.member, c.req.valid("param").id);
    const { events, isLast } = await executionOf(c.env, id).events(c.req.valid("query").cursor);
    const nextCursor = isLast ? undefined : String(events.at(-1)?.seq);
    return c.json(linkPage(c, { page: events, nextCursor }), 200);
  })
  .openapi(logs, async (c) => {
    const { id } = await ownExecution(c.env, c.var.member, c.req.valid("param").id);
    const { events, isLast } = await executionOf(c.env, id).events(c.req.valid("query").cursor);
    const nextCursor = isLast ? undefined : String(events.at(-1)?.seq);
    return c.json(linkPage(c, { page: logOf(events), nextCursor }), 200);
  })
  .openapi(stream, async (c) => {
    const { id } = await ownExecution(c.env, c.var.member, c.req.valid("param").id);
    const resumed = EventQuery.safeParse({ cursor: c.req.header("last-event-id") }).data?.cursor ?? 0;
    const cursor = Math.max(resumed, c.req.valid("query").cursor);
    const response = await executionOf(c.env, id).fetch(`https://execution/${cursor}`);
    return new Response(response.body, response);
  })
  .openapi(artifact, async (c) => {
    const { id, artifactId } = c.req.valid("param");
    await ownExecution(c.env, c.var.member, id);
    const file = artifactId.startsWith(`${id}-`) ? await openArtifact(c.env, c.var.member, artifactId) : undefined;
    if (file === undefined) throw notFound("artifact");
    // A model or a server wrote it, so a browser must never run it as a page of Patchbay's.
    const headers = {
      "content-type": file.httpMetadata?.contentType ?? "application/octet-stream",
      "content-disposition": `attachment; filename*=UTF-8''${encodeURIComponent(file.customMetadata?.name ?? "").replaceAll("'", "%27")}`,
      "content-security-policy": "sandbox; default-src 'none'",
    };
    return new Response(file.body, { headers });
  });
