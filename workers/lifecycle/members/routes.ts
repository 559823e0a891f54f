import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { runtimeOf } from "../../platform/env.ts";
import { errors, IdParam, json, jsonBody, router } from "../../platform/routing.ts";
import { issueResetLink } from "../passwords/reset-links.ts";
import { MemberChanges, MemberRecord, RemovalPreview, ResetLink, SecretToRotate } from "../schemas.ts";
import { listSecretsToRotate } from "./exposed-secrets.ts";
import { listMembers, updateMember } from "./members.ts";
import { previewRemoval, removeMember } from "./removal.ts";

const tags = ["Members"];

const list = createRoute({
  method: "get",
  path: "/members",
  tags,
  summary: "List the organization's members",
  responses: { 200: json(z.array(MemberRecord), "In the order in which they joined"), ...errors },
});

const update = createRoute({
  method: "put",
  path: "/members/{id}",
  tags,
  summary: "Change a member's role",
  description:
    "For admins. Only owners change another admin's or an owner's role, or make owners. The last owner stays one.",
  request: { params: IdParam, body: jsonBody(MemberChanges) },
  responses: { 200: json(MemberRecord, "The member after the change"), ...errors },
});

const preview = createRoute({
  method: "get",
  path: "/members/{id}/removal",
  tags,
  summary: "See what removing a member would hand over, and which secrets they entered",
  request: { params: IdParam },
  responses: { 200: json(RemovalPreview, "Nothing has changed"), ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/members/{id}",
  tags,
  summary: "Remove a member, or leave",
  description: "Ends their sign-ins, API keys, client grants and logins at once. Anyone may remove themselves.",
  request: {
    params: IdParam,
    query: z.strictObject({
      successor: z
        .string()
        .optional()
        .describe("The member who takes over their records: by default the caller, or an owner if the caller leaves"),
    }),
  },
  responses: { 204: { description: "Removed" }, ...errors },
});

const toRotate = createRoute({
  method: "get",
  path: "/secrets-to-rotate",
  tags,
  summary: "List the secrets that former members entered",
  description: "For admins. A secret is listed until it is replaced or deleted.",
  responses: { 200: json(z.array(SecretToRotate), "Where each secret is, never its value"), ...errors },
});

const issueLink = createRoute({
  method: "post",
  path: "/members/{id}/password-reset",
  tags,
  summary: "Issue a password-reset link",
  description: "Only for someone of lower rank who belongs to no other organization. It replaces their earlier link.",
  request: { params: IdParam },
  responses: { 201: json(ResetLink, "The link, which works once"), ...errors },
});

export const memberRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(await listMembers(c.env, c.var.member.organizationId), 200))
  .openapi(update, async (c) =>
    c.json(await updateMember(c.env, c.var.member, c.req.valid("param").id, c.req.valid("json")), 200),
  )
  .openapi(preview, async (c) => c.json(await previewRemoval(c.env, c.var.member, c.req.valid("param").id), 200))
  .openapi(remove, async (c) => {
    await removeMember(runtimeOf(c), c.var.member, c.req.valid("param").id, c.req.valid("query").successor);
    return c.body(null, 204);
  })
  .openapi(toRotate, async (c) => c.json(await listSecretsToRotate(c.env, c.var.member), 200))
  .openapi(issueLink, async (c) => c.json(await issueResetLink(c.env, c.var.member, c.req.valid("param").id), 201));
