import { createRoute } from "@hono/zod-openapi";
import { refuseForeignOrigin } from "../../platform/origin.ts";
import { errors, json, jsonBody, router } from "../../platform/routing.ts";
import type { MemberEnv } from "../members.ts";
import { answerDeviceLogin, collectKey, describeDeviceLogin, startDeviceLogin } from "./logins.ts";
import { Collected, DeviceAnswer, DeviceCode, DeviceLogin, KeyProposal, UserCode } from "./schemas.ts";

const tags = ["API keys"];

const start = createRoute({
  method: "post",
  path: "/device-logins",
  tags,
  security: [],
  summary: "Ask for a key that a member grants in a browser",
  request: { body: jsonBody(KeyProposal) },
  responses: { 201: json(DeviceLogin, "The code to show, and where it is typed"), ...errors },
});

const collect = createRoute({
  method: "post",
  path: "/device-logins/collect",
  tags,
  security: [],
  summary: "Collect the key of a device login",
  description: "403 `access_denied` if it was denied, and 409 `expired` if it is over.",
  request: { body: jsonBody(DeviceCode) },
  responses: { 200: json(Collected, "The key, with both scopes"), ...errors },
});

const describe = createRoute({
  method: "post",
  path: "/device-logins/describe",
  tags,
  summary: "Read what a device login asks for",
  request: { body: jsonBody(UserCode) },
  responses: { 200: json(KeyProposal, "It waits for an answer"), ...errors },
});

const answer = createRoute({
  method: "post",
  path: "/device-logins/answer",
  tags,
  summary: "Allow a device login a key that acts as you, or deny it",
  request: { body: jsonBody(DeviceAnswer) },
  responses: { 204: { description: "Answered" }, ...errors },
});

export const openDeviceRoutes = router()
  .openapi(start, async (c) => {
    refuseForeignOrigin(c.env, c.req.raw);
    return c.json(await startDeviceLogin(c.env, c.req.valid("json").name), 201);
  })
  .openapi(collect, async (c) => c.json({ apiKey: await collectKey(c.env, c.req.valid("json").deviceCode) }, 200));

export const deviceRoutes = router<MemberEnv>()
  .openapi(describe, async (c) =>
    c.json(await describeDeviceLogin(c.env, c.var.member, c.req.valid("json").userCode), 200),
  )
  .openapi(answer, async (c) => {
    await answerDeviceLogin(c.env, c.var.member, c.req.valid("json"));
    return c.body(null, 204);
  });
