import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import { mediaType, readText } from "../platform/body.ts";
import { ApiError, errorResponse } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import type { RouteEnv } from "../platform/routing.ts";
import { authorize, exchange } from "./authorization.ts";
import { RESOURCE_METADATA } from "./endpoints.ts";
import { authorizationServerMetadata, resourceMetadata } from "./metadata.ts";
import { oauthErrorResponse } from "./oauth-error.ts";
import { register } from "./registration.ts";

/** No cookie counts on the routes that have this, so any site may call them. */
const anyOrigin = cors({ allowMethods: ["GET", "POST"], exposeHeaders: ["www-authenticate", "retry-after"] });

async function readBody(request: Request): Promise<string> {
  const text = await readText(request, limits.oauthBodyBytes, 64 * limits.oauthBodyBytes);
  if (text !== undefined) return text;
  throw new ApiError(413, "too_large", `The request is larger than the limit of ${limits.oauthBodyBytes} bytes.`);
}

async function readForm(request: Request): Promise<URLSearchParams> {
  const text = await readBody(request);
  if (mediaType(request) === "application/x-www-form-urlencoded") return new URLSearchParams(text);
  throw new ApiError(400, "invalid_request", "Send the body as application/x-www-form-urlencoded.");
}

function answerForm(route: "token" | "revoke"): (c: Context<RouteEnv>) => Promise<Response> {
  return async (c) => exchange(c.env, route, await readForm(c.req.raw), c.req.header("authorization"));
}

async function answerAuthorization(c: Context<RouteEnv>): Promise<Response> {
  try {
    return c.redirect(await authorize(c.env, new URL(c.req.url).searchParams));
  } catch (error) {
    if (!(error instanceof ApiError && c.req.header("accept")?.includes("text/html"))) throw error;
    return c.redirect(`/consent?${new URLSearchParams({ error: error.code })}`);
  }
}

/** What MCP clients call to sign in. Their shapes are OAuth's, so they are no part of the API or its document. */
export const oauthRoutes = new Hono<RouteEnv>()
  .onError((error, c) => (c.req.path.startsWith("/oauth2/") ? oauthErrorResponse(error) : errorResponse(error)))
  .use("/.well-known/*", anyOrigin)
  .get(`${RESOURCE_METADATA}/*`, (c) => Response.json(resourceMetadata(c.env, new URL(c.req.url))))
  .get("/.well-known/oauth-authorization-server", (c) => Response.json(authorizationServerMetadata(c.env)))
  .get("/oauth2/authorize", answerAuthorization)
  .use("/oauth2/*", anyOrigin)
  .post("/oauth2/register", async (c) => register(c.env, await readBody(c.req.raw)))
  .post("/oauth2/token", answerForm("token"))
  .post("/oauth2/revoke", answerForm("revoke"));
