import { createRoute, z } from "@hono/zod-openapi";
import { freshAccess } from "../../access/index.ts";
import type { MemberEnv } from "../../accounts/index.ts";
import { errors, json, jsonBody, router } from "../../platform/routing.ts";
import { Execution } from "../schemas.ts";
import { viewExecution } from "../views.ts";
import { createWorkflow, deleteWorkflow, updateWorkflow } from "./changes.ts";
import { findWorkflow, listWorkflows, presentWorkflow } from "./records.ts";
import { runWorkflow } from "./run.ts";
import { Validation, Workflow, WorkflowChange, WorkflowRun, WorkflowSource, WorkflowSummary } from "./schemas.ts";
import { validate } from "./validate.ts";

const tags = ["Workflows"];
const params = z.object({ id: z.string().describe("Its id or its name") });

const list = createRoute({
  method: "get",
  path: "/workflows",
  tags,
  summary: "List the organization's workflows",
  responses: { 200: json(z.array(WorkflowSummary), "By name"), ...errors },
});

const read = createRoute({
  method: "get",
  path: "/workflows/{id}",
  tags,
  summary: "Read a workflow",
  request: { params },
  responses: { 200: json(Workflow, "The workflow"), ...errors },
});

const check = createRoute({
  method: "post",
  path: "/workflows/validate",
  tags,
  summary: "Check a definition, and store nothing",
  request: { body: jsonBody(WorkflowSource) },
  responses: { 200: json(Validation, "What is wrong with it"), ...errors },
});

const create = createRoute({
  method: "post",
  path: "/workflows",
  tags,
  summary: "Create a workflow",
  request: { body: jsonBody(WorkflowSource) },
  responses: { 201: json(Workflow, "The workflow"), ...errors },
});

const update = createRoute({
  method: "put",
  path: "/workflows/{id}",
  tags,
  summary: "Replace a workflow's definition",
  description: "For its owner and admins. An execution keeps the definition that it started with.",
  request: { params, body: jsonBody(WorkflowChange) },
  responses: { 200: json(Workflow, "The workflow after the change"), ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/workflows/{id}",
  tags,
  summary: "Delete a workflow",
  request: { params },
  responses: { 204: { description: "It is gone. Its executions stay" }, ...errors },
});

const run = createRoute({
  method: "post",
  path: "/executions",
  tags,
  summary: "Run a workflow",
  request: { body: jsonBody(WorkflowRun) },
  responses: { 201: json(Execution, "It has started"), ...errors },
});

export const workflowRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(await listWorkflows(c.env, await freshAccess(c.env, c.var.member)), 200))
  .openapi(read, async (c) => {
    const row = await findWorkflow(c.env, c.var.member, c.req.valid("param").id);
    return c.json(presentWorkflow(await freshAccess(c.env, c.var.member), row), 200);
  })
  .openapi(check, async (c) =>
    c.json(await validate(c.env, await freshAccess(c.env, c.var.member), c.req.valid("json")), 200),
  )
  .openapi(create, async (c) => {
    const access = await freshAccess(c.env, c.var.member);
    return c.json(presentWorkflow(access, await createWorkflow(c.env, access, c.req.valid("json"))), 201);
  })
  .openapi(update, async (c) => {
    const access = await freshAccess(c.env, c.var.member);
    const row = await updateWorkflow(c.env, access, c.req.valid("param").id, c.req.valid("json"));
    return c.json(presentWorkflow(access, row), 200);
  })
  .openapi(remove, async (c) => {
    await deleteWorkflow(c.env, c.var.member, c.req.valid("param").id);
    return c.body(null, 204);
  })
  .openapi(run, async (c) => {
    const access = await freshAccess(c.env, c.var.member);
    return c.json(await viewExecution(c.env, access, await runWorkflow(c.env, access, c.req.valid("json"))), 201);
  });
