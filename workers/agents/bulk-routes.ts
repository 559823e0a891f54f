import { createRoute } from "@hono/zod-openapi";
import type { MemberEnv } from "../accounts/index.ts";
import { errors, json, jsonBody, router } from "../platform/routing.ts";
import { assignModel, assignTeam } from "./bulk.ts";
import { changeRoster } from "./change.ts";
import { withFieldCodes } from "./field-codes.ts";
import { grantServers } from "./operations.ts";
import { BulkModel, BulkOutcome, BulkServers, BulkTeam, MoveOutcome } from "./schemas.ts";

const tags = ["Agents"];
const outcome = { 200: json(BulkOutcome, "Who was updated, and who was skipped and why"), ...errors };

const team = createRoute({
  method: "post",
  path: "/agents/bulk-team",
  tags,
  summary: "Move agents to a team, as members",
  request: { body: jsonBody(BulkTeam) },
  responses: { 200: json(MoveOutcome, "Who was moved, and who was skipped and why"), ...errors },
});

const model = createRoute({
  method: "post",
  path: "/agents/bulk-model",
  tags,
  summary: "Give agents a provider and a model",
  request: { body: jsonBody(BulkModel) },
  responses: outcome,
});

const servers = createRoute({
  method: "post",
  path: "/agents/bulk-servers",
  tags,
  summary: "Give servers to agents, besides those that they have",
  request: { body: jsonBody(BulkServers) },
  responses: outcome,
});

export const bulkRoutes = router<MemberEnv>()
  .openapi(
    team,
    async (c) => c.json(await changeRoster(c.env, c.var.member, (all) => assignTeam(all, c.req.valid("json"))), 200),
    withFieldCodes,
  )
  .openapi(
    model,
    async (c) => c.json(await changeRoster(c.env, c.var.member, (all) => assignModel(all, c.req.valid("json"))), 200),
    withFieldCodes,
  )
  .openapi(
    servers,
    async (c) => c.json(await grantServers(c.env, c.var.member, c.req.valid("json")), 200),
    withFieldCodes,
  );
