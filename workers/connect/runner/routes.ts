import { createRoute } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { errors, IdParam, json, router } from "../../platform/routing.ts";
import { ProcessView, ReinstallOutcome, RunnerView } from "../schemas.ts";
import { reinstallServer } from "./reinstall.ts";
import { viewProcess, viewRunner } from "./views.ts";

const tags = ["Runner"];

const status = createRoute({
  method: "get",
  path: "/runner",
  tags,
  summary: "Read whether the organization has a runner, and what it can promise",
  responses: { 200: json(RunnerView, "The runner"), ...errors },
});

const process = createRoute({
  method: "get",
  path: "/mcp/servers/{id}/process",
  tags,
  summary: "Read the state, the install and the recent log of a stdio server",
  description: "It starts nothing, and wakes no container.",
  request: { params: IdParam },
  responses: { 200: json(ProcessView, "The process that your calls go to"), ...errors },
});

const reinstall = createRoute({
  method: "post",
  path: "/mcp/servers/{id}/reinstall",
  tags,
  summary: "Move a repository's server to the head of its branch, with a fresh install",
  description: "If the new install fails, the answer is 409 and the old one stays in use.",
  request: { params: IdParam },
  responses: {
    200: json(ReinstallOutcome, "The server uses the new install"),
    202: json(ReinstallOutcome, "It goes on in the background. The record's `reinstall` will have the outcome"),
    ...errors,
  },
});

export const runnerRoutes = router<MemberEnv>()
  .openapi(status, async (c) => c.json(await viewRunner(c.env, c.var.member), 200))
  .openapi(process, async (c) => c.json(await viewProcess(c.env, c.var.member, c.req.valid("param").id), 200))
  .openapi(reinstall, async (c) => {
    const outcome = await reinstallServer(c.env, c.var.member, c.req.valid("param").id);
    return outcome.state === "done" ? c.json(outcome, 200) : c.json(outcome, 202);
  });
