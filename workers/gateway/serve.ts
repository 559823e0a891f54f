import { challenge } from "../clients/index.ts";
import type { Runtime } from "../platform/env.ts";
import { ApiError, errorResponse } from "../platform/errors.ts";
import { refuseForeignOrigin } from "../platform/origin.ts";
import { countRequest } from "../platform/request-rate.ts";
import { legacyClient } from "./client.ts";
import { openEndpoint } from "./endpoint.ts";
import { listenLegacy } from "./listening/listen.ts";
import { handlePost } from "./post.ts";

export function isMcpPath(pathname: string): boolean {
  return pathname === "/mcp" || pathname.startsWith("/mcp/");
}

export async function serveMcp(runtime: Runtime, request: Request, pathname: string): Promise<Response> {
  try {
    refuseForeignOrigin(runtime.env, request);
    const endpoint = await openEndpoint(runtime, request, pathname);
    countRequest(runtime.env, endpoint.access.keyId);
    if (request.method === "POST") return await handlePost(endpoint, request);

    const client = legacyClient(endpoint, request);
    if (request.method === "GET" && client.canStream) return await listenLegacy(endpoint, client);
    // Also for DELETE: a session id is a signed note, which cannot be ended.
    const refusal = new ApiError(405, "method_not_allowed", "This is an MCP endpoint. POST JSON-RPC to it.");
    return errorResponse(refusal.withHeader("allow", "GET, POST"));
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) {
      const wasRefused = error.code !== "unauthenticated";
      error.withHeader("www-authenticate", challenge(runtime.env, new URL(request.url), wasRefused));
    }
    return errorResponse(error);
  }
}
