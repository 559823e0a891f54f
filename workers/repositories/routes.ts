import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../accounts/index.ts";
import { errors, IdParam, json, jsonBody, router } from "../platform/routing.ts";
import { scanOwnRepository } from "./access.ts";
import { bundleRoutes } from "./bundle-routes.ts";
import {
  createRepository,
  deleteRepository,
  listRepositories,
  readRepository,
  updateRepository,
} from "./repositories.ts";
import { Discovery, InnerPath, NewRepository, Repository, RepositoryChanges } from "./schemas.ts";
import { discardLeftovers } from "./workspaces/records.ts";
import { workspaceRoutes } from "./workspaces/routes.ts";

const tags = ["Repositories"];

const list = createRoute({
  method: "get",
  path: "/repos",
  tags,
  summary: "List your repositories; for admins, all",
  responses: { 200: json(z.array(Repository), "By name"), ...errors },
});

const create = createRoute({
  method: "post",
  path: "/repos",
  tags,
  summary: "Register a repository",
  description: "Nothing is fetched until it is scanned.",
  request: { body: jsonBody(NewRepository) },
  responses: { 201: json(Repository, "The repository"), ...errors },
});

const read = createRoute({
  method: "get",
  path: "/repos/{id}",
  tags,
  summary: "Read a repository",
  request: { params: IdParam },
  responses: { 200: json(Repository, "The repository"), ...errors },
});

const update = createRoute({
  method: "put",
  path: "/repos/{id}",
  tags,
  summary: "Change the fields that are given",
  description: "Only admins change the URL or the branch. Servers stay on their commits until they are reinstalled.",
  request: { params: IdParam, body: jsonBody(RepositoryChanges) },
  responses: { 200: json(Repository, "The repository after the change"), ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/repos/{id}",
  tags,
  summary: "Delete a repository from which no server is built, with its workspaces",
  request: { params: IdParam },
  responses: { 204: { description: "Deleted" }, ...errors },
});

const discover = createRoute({
  method: "get",
  path: "/mcp/servers/discover/{id}",
  tags,
  summary: "Scan a repository of your own for servers",
  request: {
    params: IdParam,
    query: z.object({ entryPath: InnerPath.optional().describe("Describes this file, whatever it looks like") }),
  },
  responses: { 200: json(Discovery, "The entries at the head of its branch, by path"), ...errors },
});

export const repositoryRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(await listRepositories(c.env, c.var.member), 200))
  .openapi(create, async (c) => c.json(await createRepository(c.env, c.var.member, c.req.valid("json")), 201))
  .openapi(read, async (c) => c.json(await readRepository(c.env, c.var.member, c.req.valid("param").id), 200))
  .openapi(update, async (c) => {
    return c.json(await updateRepository(c.env, c.var.member, c.req.valid("param").id, c.req.valid("json")), 200);
  })
  .openapi(remove, async (c) => {
    const { id } = c.req.valid("param");
    await deleteRepository(c.env, c.var.member, id);
    c.executionCtx.waitUntil(discardLeftovers(c.env, c.var.member, [id]));
    return c.body(null, 204);
  })
  .openapi(discover, async (c) => {
    const { id } = c.req.valid("param");
    const found = await scanOwnRepository(c.env, c.var.member, id, c.req.valid("query").entryPath);
    return c.json({ repoId: id, ...found }, 200);
  })
  .route("/", bundleRoutes)
  .route("/", workspaceRoutes);
