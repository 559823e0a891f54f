import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../accounts/index.ts";
import { limits } from "../platform/limits.ts";
import { errors, json, jsonBody, linkPage, pageOf, router } from "../platform/routing.ts";
import { removeAgents } from "./agents.ts";
import { bulkRoutes } from "./bulk-routes.ts";
import { changeRoster } from "./change.ts";
import { withFieldCodes } from "./field-codes.ts";
import { createAgent, listAgents, placeAgent, readAgent, updateAgent } from "./operations.ts";
import { portableRoutes } from "./portable/routes.ts";
import { agentNamed } from "./roster.ts";
import { Agent, AgentChanges, Move, NameParam, NewAgent } from "./schemas.ts";
import { teamRoutes } from "./team-routes.ts";

const tags = ["Agents"];

const list = createRoute({
  method: "get",
  path: "/agents",
  tags,
  summary: "List the organization's agents",
  request: {
    query: z.object({
      limit: z.coerce.number().int().min(1).max(limits.agentsPerOrganization).optional(),
      cursor: z.string().optional(),
    }),
  },
  responses: { 200: pageOf(Agent, "By name. All of them, without `limit`"), ...errors },
});

const read = createRoute({
  method: "get",
  path: "/agents/{name}",
  tags,
  summary: "Read an agent",
  request: { params: NameParam },
  responses: { 200: json(Agent, "The agent"), ...errors },
});

const create = createRoute({
  method: "post",
  path: "/agents",
  tags,
  summary: "Create an agent, or restore a deleted one with these settings alone",
  request: { body: jsonBody(NewAgent) },
  responses: {
    200: json(Agent.extend({ restored: z.literal(true) }), "The restored agent"),
    201: json(Agent, "The new agent"),
    ...errors,
  },
});

const update = createRoute({
  method: "put",
  path: "/agents/{name}",
  tags,
  summary: "Change the settings that are given",
  description: "A list or a map replaces the stored one, except for servers that you cannot see.",
  request: { params: NameParam, body: jsonBody(AgentChanges) },
  responses: { 200: json(Agent, "The agent after the change"), ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/agents/{name}",
  tags,
  summary: "Delete an agent, and revoke its keys and connected clients",
  description: "Built-in agents and the leads of teams cannot be deleted.",
  request: { params: NameParam },
  responses: { 204: { description: "Deleted" }, ...errors },
});

const move = createRoute({
  method: "patch",
  path: "/agents/{name}/team",
  tags,
  summary: "Move an agent to a team, or make it the lead",
  description: "A lead cannot move or step down until it has been replaced.",
  request: { params: NameParam, body: jsonBody(Move) },
  responses: { 200: json(Agent.extend({ success: z.literal(true) }), "The agent after the move"), ...errors },
});

export const agentRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(linkPage(c, await listAgents(c.env, c.var.member, c.req.valid("query"))), 200))
  .openapi(read, async (c) => c.json(await readAgent(c.env, c.var.member, c.req.valid("param").name), 200))
  .openapi(
    create,
    async (c) => {
      const agent = await createAgent(c.env, c.var.member, c.req.valid("json"));
      return agent.restoredAt === null ? c.json(agent, 201) : c.json({ ...agent, restored: true as const }, 200);
    },
    withFieldCodes,
  )
  .openapi(
    update,
    async (c) => c.json(await updateAgent(c.env, c.var.member, c.req.valid("param").name, c.req.valid("json")), 200),
    withFieldCodes,
  )
  .openapi(remove, async (c) => {
    const { name } = c.req.valid("param");
    await changeRoster(c.env, c.var.member, (roster) => removeAgents(roster, [agentNamed(roster, name)]));
    return c.body(null, 204);
  })
  .openapi(move, async (c) => {
    const agent = await placeAgent(c.env, c.var.member, c.req.valid("param").name, c.req.valid("json"));
    return c.json({ ...agent, success: true as const }, 200);
  })
  .route("/", bulkRoutes)
  .route("/", portableRoutes)
  .route("/", teamRoutes);
