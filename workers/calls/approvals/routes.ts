import { createRoute, z } from "@hono/zod-openapi";
import { freshAccess } from "../../access/index.ts";
import type { MemberEnv } from "../../accounts/index.ts";
import { errors, IdParam, json, jsonBody, linkPage, pageOf, router } from "../../platform/routing.ts";
import { answerApproval } from "./answer.ts";
import { Approval, ApprovalQuery, Consent, Denial, StandingApproval } from "./schemas.ts";
import { listStanding, takeBack } from "./standing.ts";
import { countWaiting, listApprovals, present, visibleApproval } from "./views.ts";

const tags = ["Approvals"];
const decided = { 200: json(Approval, "The approval, decided"), ...errors };

const list = createRoute({
  method: "get",
  path: "/approvals",
  tags,
  summary: "List the approvals of your own calls, and of the servers that you approve for",
  request: { query: ApprovalQuery },
  responses: { 200: pageOf(Approval, "Newest first"), ...errors },
});

const count = createRoute({
  method: "get",
  path: "/approvals/waiting",
  tags,
  summary: "Count the calls that wait for your decision",
  responses: { 200: json(z.object({ count: z.int() }), "The count"), ...errors },
});

const standing = createRoute({
  method: "get",
  path: "/approvals/always",
  tags,
  summary: "List the tools that you always allow",
  responses: { 200: json(z.array(StandingApproval), "By server and tool"), ...errors },
});

const revoke = createRoute({
  method: "delete",
  path: "/approvals/always/{id}",
  tags,
  summary: "Stop always allowing a tool",
  request: { params: IdParam },
  responses: { 204: { description: "Taken back" }, ...errors },
});

const read = createRoute({
  method: "get",
  path: "/approvals/{id}",
  tags,
  summary: "Read an approval",
  request: { params: IdParam },
  responses: { 200: json(Approval, "The approval"), ...errors },
});

const approve = createRoute({
  method: "post",
  path: "/approvals/{id}/approve",
  tags,
  summary: "Let a call run once",
  request: { params: IdParam, body: jsonBody(Consent) },
  responses: decided,
});

const deny = createRoute({
  method: "post",
  path: "/approvals/{id}/deny",
  tags,
  summary: "Refuse a call",
  request: { params: IdParam, body: jsonBody(Denial) },
  responses: decided,
});

export const approvalRoutes = router<MemberEnv>()
  .openapi(list, async (c) => {
    const access = await freshAccess(c.env, c.var.member);
    return c.json(linkPage(c, await listApprovals(c.env, access, c.req.valid("query"))), 200);
  })
  .openapi(count, async (c) => c.json({ count: await countWaiting(c.env, c.var.member) }, 200))
  .openapi(standing, async (c) => c.json(await listStanding(c.env, c.var.member), 200))
  .openapi(revoke, async (c) => {
    await takeBack(c.env, c.var.member, c.req.valid("param").id);
    return c.body(null, 204);
  })
  .openapi(read, async (c) => {
    const row = await visibleApproval(c.env, c.var.member, c.req.valid("param").id);
    return c.json(present(c.env, await freshAccess(c.env, c.var.member), row), 200);
  })
  .openapi(approve, async (c) => {
    const verdict = { ...c.req.valid("json"), state: "approved" as const };
    return c.json(await answerApproval(c.env, c.var.member, c.req.valid("param").id, verdict), 200);
  })
  .openapi(deny, async (c) => {
    const verdict = { ...c.req.valid("json"), state: "denied" as const };
    return c.json(await answerApproval(c.env, c.var.member, c.req.valid("param").id, verdict), 200);
  });
