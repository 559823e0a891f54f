import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { runtimeOf } from "../../platform/env.ts";
import { limits } from "../../platform/limits.ts";
import { errors, IdParam, json, jsonBody, linkPage, pageOf, router } from "../../platform/routing.ts";
import { serverToManage } from "../../servers/index.ts";
import { NewServer, Server, ServerUpdate } from "../../servers/schemas.ts";
import { TestOutcome, Toggle, ToolSwitches } from "../schemas.ts";
import { testAndWait } from "../startups.ts";
import { createServer } from "./create-server.ts";
import { serverChangesIn } from "./sent-back.ts";
import { switchTools } from "./tool-switches.ts";
import { deleteServer, toggleServer, updateServer } from "./update-server.ts";
import { listServers, readServer } from "./views.ts";

const tags = ["Servers"];
const changed = { 200: json(Server, "The server after the change"), ...errors };

const list = createRoute({
  method: "get",
  path: "/mcp/servers",
  tags,
  summary: "List the servers that you own or that are shared with you; for admins, all",
  request: {
    query: z.object({
      limit: z.coerce.number().int().min(1).max(limits.serversPerOrganization).optional(),
      cursor: z.string().optional(),
    }),
  },
  responses: { 200: pageOf(Server, "By name. All of them, without `limit`"), ...errors },
});

const read = createRoute({
  method: "get",
  path: "/mcp/servers/{id}",
  tags,
  summary: "Read a server",
  request: { params: IdParam },
  responses: { 200: json(Server, "The server"), ...errors },
});

const create = createRoute({
  method: "post",
  path: "/mcp/servers",
  tags,
  summary: "Add a server and test it",
  description: "A test that takes over ten seconds goes on in the background, and the answer says `untested`.",
  request: { body: jsonBody(NewServer) },
  responses: { 201: json(Server, "The server, whether its test passed or failed"), ...errors },
});

const update = createRoute({
  method: "put",
  path: "/mcp/servers/{id}",
  tags,
  summary: "Change the fields that are given",
  description: "A new address, program or credential is tested at once. A record can be sent back whole, with edits.",
  request: { params: IdParam, body: jsonBody(ServerUpdate) },
  responses: changed,
});

const toggle = createRoute({
  method: "patch",
  path: "/mcp/servers/{id}/toggle",
  tags,
  summary: "Switch a server on or off",
  request: { params: IdParam, body: json(Toggle, "The state to set") },
  responses: changed,
});

const test = createRoute({
  method: "post",
  path: "/mcp/servers/{id}/test",
  tags,
  summary: "Test a server with a handshake and a full listing",
  description: "A stdio server is started for it, and stopped again unless it is in use.",
  request: { params: IdParam },
  responses: { 200: json(TestOutcome, "The result, which is stored too"), ...errors },
});

const switches = createRoute({
  method: "patch",
  path: "/mcp/servers/{id}/tools",
  tags: ["Tools"],
  summary: "Switch some of a server's tools on or off",
  request: { params: IdParam, body: jsonBody(ToolSwitches) },
  responses: changed,
});

const remove = createRoute({
  method: "delete",
  path: "/mcp/servers/{id}",
  tags,
  summary: "Delete a server, with its secrets, logins, catalogs, process and install",
  request: { params: IdParam },
  responses: { 204: { description: "Deleted" }, ...errors },
});

export const serverRoutes = router<MemberEnv>()
  .openapi(list, async (c) => {
    const query = c.req.valid("query");
    return c.json(linkPage(c, await listServers(c.env, c.var.member, query)), 200);
  })
  .openapi(read, async (c) => c.json(await readServer(c.env, c.var.member, c.req.valid("param").id), 200))
  .openapi(remove, async (c) => {
    await deleteServer(runtimeOf(c), c.var.member, c.req.valid("param").id);
    return c.body(null, 204);
  })
  .openapi(create, async (c) => c.json(await createServer(runtimeOf(c), c.var.member, c.req.valid("json")), 201))
  .openapi(update, async (c) => {
    const { id } = c.req.valid("param");
    const changes = await serverChangesIn(c.env, c.var.member, id, c.req.valid("json"));
    return c.json(await updateServer(runtimeOf(c), c.var.member, id, changes), 200);
  })
  .openapi(toggle, async (c) => {
    const { id } = c.req.valid("param");
    return c.json(await toggleServer(runtimeOf(c), c.var.member, id, c.req.valid("json").enabled), 200);
  })
  .openapi(test, async (c) => {
    const { id } = await serverToManage(c.env, c.var.member, c.req.valid("param").id);
    return c.json(await testAndWait(runtimeOf(c), c.var.member, id), 200);
  })
  .openapi(switches, async (c) => {
    const { id } = c.req.valid("param");
    return c.json(await switchTools(c.env, c.var.member, id, c.req.valid("json")), 200);
  });
