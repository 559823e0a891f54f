import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { limits } from "../../platform/limits.ts";
import { errors, IdParam, json, jsonBody, router } from "../../platform/routing.ts";
import { DiffQuery } from "../schemas.ts";
import { operate } from "./operate.ts";
import { createWorkspace, deleteWorkspace, discardLeftovers, listWorkspaces, readWorkspace } from "./records.ts";
import { Commit, Diff, NewWorkspace, Workspace } from "./schemas.ts";

const tags = ["Workspaces"];
const LISTED_COMMITS = 200;

const list = createRoute({
  method: "get",
  path: "/workspaces",
  tags,
  summary: "List your workspaces; for admins, all",
  responses: { 200: json(z.array(Workspace), "The latest to change first"), ...errors },
});

const create = createRoute({
  method: "post",
  path: "/workspaces",
  tags,
  summary: "Create a working copy of a repository, on a new branch",
  description: "It starts at the head of the repository's branch. Nothing is pushed.",
  request: { body: jsonBody(NewWorkspace) },
  responses: { 201: json(Workspace, "The workspace"), ...errors },
});

const read = createRoute({
  method: "get",
  path: "/workspaces/{id}",
  tags,
  summary: "Read a workspace",
  request: { params: IdParam },
  responses: { 200: json(Workspace, "The workspace"), ...errors },
});

const diff = createRoute({
  method: "get",
  path: "/workspaces/{id}/diff",
  tags,
  summary: "Read the changes in a workspace of your own",
  description: "While a command runs there, they are as they were before it.",
  request: { params: IdParam, query: DiffQuery },
  responses: { 200: json(Diff, "The changes"), ...errors },
});

const commits = createRoute({
  method: "get",
  path: "/workspaces/{id}/commits",
  tags,
  summary: "List the commits that were made in a workspace of your own",
  request: { params: IdParam },
  responses: { 200: json(z.array(Commit), `The latest ${LISTED_COMMITS}, newest first`), ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/workspaces/{id}",
  tags,
  summary: "Delete a workspace, with all that it has not pushed",
  request: { params: IdParam },
  responses: { 204: { description: "Deleted. A branch that was pushed stays" }, ...errors },
});

export const workspaceRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(await listWorkspaces(c.env, c.var.member), 200))
  .openapi(create, async (c) => c.json(await createWorkspace(c.env, c.var.member, c.req.valid("json")), 201))
  .openapi(read, async (c) => c.json(await readWorkspace(c.env, c.var.member, c.req.valid("param").id), 200))
  .openapi(diff, async (c) => {
    const input = { ...c.req.valid("query"), room: limits.diffBytes };
    const { output, problem = null } = await operate(c.env, c.var.member, c.req.valid("param").id, {
      name: "diff",
      input,
    });
    return c.json({ snapshot: "", head: "", isCut: false, ...output, problem }, 200);
  })
  .openapi(commits, async (c) => {
    const input = { count: LISTED_COMMITS, isOwnOnly: true };
    const { output } = await operate(c.env, c.var.member, c.req.valid("param").id, { name: "log", input });
    return c.json(output.commits, 200);
  })
  .openapi(remove, async (c) => {
    await deleteWorkspace(c.env, c.var.member, c.req.valid("param").id);
    c.executionCtx.waitUntil(discardLeftovers(c.env, c.var.member));
    return c.body(null, 204);
  });
