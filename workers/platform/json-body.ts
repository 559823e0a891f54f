import type { Context, Next } from "hono";
import { mediaType, readRequestText } from "./body.ts";
import { ApiError } from "./errors.ts";
import { JsonError, parseJson } from "./json.ts";
import type { RouteEnv } from "./routing.ts";

/** Applies the limits of size and nesting before any route reads the body. No body at all reads as `{}`. */
export async function readJsonBody(c: Context<RouteEnv>, next: Next, maxValues: number): Promise<void> {
  if (!["POST", "PUT", "PATCH", "DELETE"].includes(c.req.method)) return next();

  const sent = await readRequestText(c.req.raw, maxValues);
  if (sent !== "" && mediaType(c.req.raw) !== "application/json") {
    throw new ApiError(415, "not_json", "Send the body as JSON, with the header Content-Type: application/json.");
  }
  const body = sent || "{}";
  try {
    c.set("body", parseJson(body));
  } catch (error) {
    throw error instanceof JsonError ? new ApiError(400, error.code, `The body is ${error.message}.`) : error;
  }

  const headers = new Headers(c.req.raw.headers);
  headers.set("content-type", "application/json");
  headers.delete("content-length");
  c.req.raw = new Request(c.req.raw, { body, headers, signal: c.req.raw.signal });
  return next();
}
