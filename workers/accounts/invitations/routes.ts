import { createRoute, z } from "@hono/zod-openapi";
import { refuseForeignOrigin } from "../../platform/origin.ts";
import { errors, IdParam, json, jsonBody, router } from "../../platform/routing.ts";
import { setCookies } from "../cookies.ts";
import type { MemberEnv } from "../members.ts";
import {
  Acceptance,
  CreatedInvitation,
  Invitation,
  InvitationDetails,
  InvitationToken,
  Joined,
  NewInvitation,
} from "../schemas.ts";
import { acceptInvitation, describeInvitation } from "./acceptance.ts";
import { createInvitation, listInvitations, revokeInvitation } from "./invitations.ts";

const tags = ["Invitations"];

const list = createRoute({
  method: "get",
  path: "/invitations",
  tags,
  summary: "List the open invitations",
  responses: { 200: json(z.array(Invitation), "Newest first"), ...errors },
});

const create = createRoute({
  method: "post",
  path: "/invitations",
  tags,
  summary: "Invite someone, to a role no higher than your own",
  request: { body: jsonBody(NewInvitation) },
  responses: { 201: json(CreatedInvitation, "The link to pass on, which cannot be read again"), ...errors },
});

const revoke = createRoute({
  method: "delete",
  path: "/invitations/{id}",
  tags,
  summary: "Revoke an invitation",
  request: { params: IdParam },
  responses: { 204: { description: "Revoked" }, ...errors },
});

export const invitationRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(await listInvitations(c.env, c.var.member), 200))
  .openapi(create, async (c) => c.json(await createInvitation(c.env, c.var.member, c.req.valid("json")), 201))
  .openapi(revoke, async (c) => {
    await revokeInvitation(c.env, c.var.member, c.req.valid("param").id);
    return c.body(null, 204);
  });

const describe = createRoute({
  method: "post",
  path: "/invitations/describe",
  tags,
  security: [],
  summary: "Describe an invitation to its holder",
  request: { body: jsonBody(InvitationToken) },
  responses: { 200: json(InvitationDetails, "The invitation, which stays unused"), ...errors },
});

const accept = createRoute({
  method: "post",
  path: "/invitations/accept",
  tags,
  security: [],
  summary: "Accept an invitation",
  request: { body: jsonBody(Acceptance) },
  responses: { 201: json(Joined, "A member, and signed in"), ...errors },
});

export const openInvitationRoutes = router()
  .openapi(describe, async (c) => c.json(await describeInvitation(c.env, c.req.valid("json").token), 200))
  .openapi(accept, async (c) => {
    refuseForeignOrigin(c.env, c.req.raw);
    const { joined, cookies } = await acceptInvitation(c.env, c.req.raw, c.req.valid("json"));
    setCookies(c, cookies);
    return c.json(joined, 201);
  });
