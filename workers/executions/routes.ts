import { createRoute, z } from "@hono/zod-openapi";
import { freshAccess } from "../access/index.ts";
import type { MemberEnv } from "../accounts/index.ts";
import { runtimeOf } from "../platform/env.ts";
import { notFound } from "../platform/errors.ts";
import { errors, IdParam, json, jsonBody, linkPage, pageOf, router } from "../platform/routing.ts";
import { chatRoutes } from "./chats/routes.ts";
import { contentRoutes } from "./content-routes.ts";
import { answerExecution, cancelExecution, deleteExecution } from "./operations.ts";
import { DirectRun, Execution, ExecutionQuery, ExecutionSummary, Input, StartedRun } from "./schemas.ts";
import { runDirectly } from "./start.ts";
import { listChildren, listExecutions, viewExecution } from "./views.ts";
import { workflowRoutes } from "./workflows/routes.ts";

const tags = ["Executions"];

const run = createRoute({
  method: "post",
  path: "/agents/{name}/run",
  tags,
  summary: "Give an agent a prompt",
  request: { params: z.object({ name: z.string() }), body: jsonBody(DirectRun) },
  middleware: async (c, next) => {
    // An unknown agent is reported ahead of a bad prompt.
    if (!(await freshAccess(c.env, c.var.member)).snapshot.agents.has(c.req.param("name") ?? ""))
      throw notFound("agent");
    await next();
  },
  responses: { 202: json(StartedRun, "It has started"), ...errors },
});

const list = createRoute({
  method: "get",
  path: "/executions",
  tags,
  summary: "List executions, newest first",
  request: { query: ExecutionQuery },
  responses: { 200: pageOf(ExecutionSummary, "A page"), ...errors },
});

const read = createRoute({
  method: "get",
  path: "/executions/{id}",
  tags,
  summary: "Read an execution",
  request: { params: IdParam },
  responses: { 200: json(Execution, "For an admin who did not start it, only the summary"), ...errors },
});

const children = createRoute({
  method: "get",
  path: "/executions/{id}/children",
  tags,
  summary: "List the executions that one has started",
  request: { params: IdParam },
  responses: { 200: json(z.array(ExecutionSummary), "Oldest first"), ...errors },
});

const cancel = createRoute({
  method: "post",
  path: "/executions/{id}/cancel",
  tags,
  summary: "Cancel an execution, with its children and the call in flight",
  request: { params: IdParam },
  responses: { 200: json(Execution, "It is cancelled"), ...errors },
});

const input = createRoute({
  method: "post",
  path: "/executions/{id}/input",
  tags,
  summary: "Answer a question, a plan or a workflow's human node",
  request: { params: IdParam, body: jsonBody(Input) },
  responses: { 200: json(Execution, "It goes on"), ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/executions/{id}",
  tags,
  summary: "Delete an execution, with its descendants and their artifacts",
  request: { params: IdParam },
  responses: { 204: { description: "It is gone" }, ...errors },
});

export const executionRoutes = router<MemberEnv>()
  .openapi(run, async (c) => {
    const { name } = c.req.valid("param");
    const id = await runDirectly(c.env, await freshAccess(c.env, c.var.member), name, c.req.valid("json"));
    const message = `Follow it at /api/executions/${id}.`;
    return c.json({ agent_name: name, execution_id: id, status: "running" as const, message }, 202);
  })
  .openapi(list, async (c) =>
    c.json(linkPage(c, await listExecutions(c.env, await freshAccess(c.env, c.var.member), c.req.valid("query"))), 200),
  )
  .openapi(read, async (c) =>
    c.json(await viewExecution(c.env, await freshAccess(c.env, c.var.member), c.req.valid("param").id), 200),
  )
  .openapi(children, async (c) =>
    c.json(await listChildren(c.env, await freshAccess(c.env, c.var.member), c.req.valid("param").id), 200),
  )
  .openapi(cancel, async (c) => {
    const { id } = c.req.valid("param");
    await cancelExecution(c.env, c.var.member, id);
    return c.json(await viewExecution(c.env, await freshAccess(c.env, c.var.member), id), 200);
  })
  .openapi(input, async (c) => {
    const { id } = c.req.valid("param");
    await answerExecution(c.env, c.var.member, id, c.req.valid("json"));
    return c.json(await viewExecution(c.env, await freshAccess(c.env, c.var.member), id), 200);
  })
  .openapi(remove, async (c) => {
    await deleteExecution(runtimeOf(c), c.var.member, c.req.valid("param").id);
    return c.body(null, 204);
  })
  .route("/", contentRoutes)
  .route("/", chatRoutes)
  .route("/", workflowRoutes);
