import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv, SignIn } from "../accounts/index.ts";
import { ApiError } from "../platform/errors.ts";
import { cookieOnly, errors, IdParam, json, jsonBody, router } from "../platform/routing.ts";
import { answerRequest, describeRequest } from "./consent.ts";
import { listGrants, revokeGrant } from "./grants.ts";
import { ConnectedClient, ConsentRequest, Decision, SignedRequest } from "./schemas.ts";

const tags = ["Connected clients"];

const list = createRoute({
  method: "get",
  path: "/clients",
  tags,
  summary: "List the MCP clients that you have let in",
  responses: { 200: json(z.array(ConnectedClient), "Newest first"), ...errors },
});

const revoke = createRoute({
  method: "delete",
  path: "/clients/{id}",
  tags,
  summary: "Revoke a client's grant, and its tokens with it",
  request: { params: IdParam },
  responses: { 204: { description: "Revoked" }, ...errors },
});

const readConsent = createRoute({
  method: "get",
  path: "/consent",
  tags,
  security: cookieOnly,
  summary: "Describe a client's request, for the consent page",
  description: "Needs the dashboard's cookie.",
  request: { query: SignedRequest },
  responses: { 200: json(ConsentRequest, "Who asks, and for what"), ...errors },
});

const giveConsent = createRoute({
  method: "post",
  path: "/consent",
  tags,
  security: cookieOnly,
  summary: "Allow or deny a client's request",
  description: "Needs the dashboard's cookie. The grant is for the organization that the request names.",
  request: { body: jsonBody(Decision) },
  responses: { 200: json(z.object({ url: z.string() }), "Where to send the browser"), ...errors },
});

/** Consent is a person's act, so a key cannot give it. */
function requireBrowser(signIn: SignIn | undefined): SignIn {
  if (signIn !== undefined) return signIn;
  throw new ApiError(403, "browser_only", "Consent is given in a signed-in browser, not with an API key.");
}

export const clientRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(await listGrants(c.env, c.var.member), 200))
  .openapi(revoke, async (c) => {
    await revokeGrant(c.env, c.var.member, c.req.valid("param").id);
    return c.body(null, 204);
  })
  .openapi(readConsent, async (c) =>
    c.json(await describeRequest(c.env, requireBrowser(c.var.signIn), c.req.valid("query").request), 200),
  )
  .openapi(giveConsent, async (c) => {
    requireBrowser(c.var.signIn);
    return c.json(
      { url: await answerRequest(c.env, c.var.member, c.req.header("cookie") ?? "", c.req.valid("json")) },
      200,
    );
  });
