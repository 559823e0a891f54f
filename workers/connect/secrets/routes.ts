import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { runtimeOf } from "../../platform/env.ts";
import { errors, json, jsonBody, router } from "../../platform/routing.ts";
import { CredentialValue, KeyName } from "../../servers/schemas.ts";
import { OrganizationSecret } from "../schemas.ts";
import { listSecrets, setSecret } from "./secrets.ts";

const tags = ["Secrets"];
const params = z.object({ key: KeyName.describe("With or without the prefix") });

const list = createRoute({
  method: "get",
  path: "/secrets",
  tags,
  summary: "List the organization's secrets, and the servers that use each",
  responses: { 200: json(z.array(OrganizationSecret), "By name, with no values"), ...errors },
});

const set = createRoute({
  method: "put",
  path: "/secrets/{key}",
  tags,
  summary: "Set or replace a secret",
  request: {
    params,
    body: jsonBody(z.strictObject({ value: CredentialValue.min(1, "must not be empty.").describe("Write-only") })),
  },
  responses: { 204: { description: "Stored. The servers that use it are tested in the background" }, ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/secrets/{key}",
  tags,
  summary: "Delete a secret",
  request: { params },
  responses: { 204: { description: "Deleted" }, ...errors },
});

export const secretRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(await listSecrets(c.env, c.var.member), 200))
  .openapi(set, async (c) => {
    await setSecret(runtimeOf(c), c.var.member, c.req.valid("param").key, c.req.valid("json").value);
    return c.body(null, 204);
  })
  .openapi(remove, async (c) => {
    await setSecret(runtimeOf(c), c.var.member, c.req.valid("param").key, null);
    return c.body(null, 204);
  });
