import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { runtimeOf } from "../../platform/env.ts";
import { errors, IdParam, json, jsonBody, router } from "../../platform/routing.ts";
import { Server } from "../../servers/schemas.ts";
import { readServer } from "../records/views.ts";
import { PersonalKey, UnsharedLogin } from "../schemas.ts";
import { logOut } from "./log-in.ts";
import { enterPersonalKey } from "./personal-keys.ts";
import { listUnsharedLogins } from "./unshared-logins.ts";

const tags = ["Logins"];

const enterKey = createRoute({
  method: "put",
  path: "/mcp/servers/{id}/login",
  tags,
  summary: "Enter your personal API key for a server",
  description: "A remote server is tried first, and a key that it refuses is not stored.",
  request: { params: IdParam, body: jsonBody(PersonalKey) },
  responses: { 200: json(Server, "The server, with your login"), ...errors },
});

const logout = createRoute({
  method: "post",
  path: "/mcp/servers/{id}/logout",
  tags,
  summary: "End your login to a server",
  description: "Its tokens are revoked where the provider can do that, and always deleted.",
  request: { params: IdParam },
  responses: { 204: { description: "Logged out" }, ...errors },
});

const unshared = createRoute({
  method: "get",
  path: "/mcp/unshared-logins",
  tags,
  summary: "List your logins to servers that you can no longer see",
  responses: { 200: json(z.array(UnsharedLogin), "By name. Each can still be ended"), ...errors },
});

export const loginRoutes = router<MemberEnv>()
  .openapi(unshared, async (c) => c.json(await listUnsharedLogins(c.env, c.var.member), 200))
  .openapi(enterKey, async (c) => {
    const { id } = c.req.valid("param");
    await enterPersonalKey(runtimeOf(c), c.var.member, id, c.req.valid("json"));
    return c.json(await readServer(c.env, c.var.member, id), 200);
  })
  .openapi(logout, async (c) => {
    await logOut(c.env, c.var.member, c.req.valid("param").id);
    return c.body(null, 204);
  });
