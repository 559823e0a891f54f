import { createRoute } from "@hono/zod-openapi";
import { freshAccess } from "../../access/index.ts";
import type { MemberEnv } from "../../accounts/index.ts";
import { NameParam } from "../../agents/schemas.ts";
import { notFound } from "../../platform/errors.ts";
import { errors, json, jsonBody, router } from "../../platform/routing.ts";
import { explainAgent, explainDraft } from "./explain.ts";
import { AccessDraft, AgentAccess } from "./schemas.ts";

const tags = ["Agents"];
const responses = { 200: json(AgentAccess, "Each tool's verdict, for you as the caller"), ...errors };

const saved = createRoute({
  method: "get",
  path: "/agents/{name}/access",
  tags,
  summary: "Explain which tools an agent has, and why",
  request: { params: NameParam },
  responses,
});

const draft = createRoute({
  method: "post",
  path: "/agents/access-preview",
  tags,
  summary: "Explain which tools an agent would have. Nothing is stored",
  request: { body: jsonBody(AccessDraft) },
  responses,
});

export const explainRoutes = router<MemberEnv>()
  .openapi(saved, async (c) => {
    const access = await freshAccess(c.env, c.var.member);
    const agent = access.snapshot.agents.get(c.req.valid("param").name);
    if (agent === undefined) throw notFound("agent");
    return c.json(await explainAgent(c.env, access, agent), 200);
  })
  .openapi(draft, async (c) =>
    c.json(await explainDraft(c.env, await freshAccess(c.env, c.var.member), c.req.valid("json")), 200),
  );
