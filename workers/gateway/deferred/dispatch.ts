import { mayUse } from "../../access/index.ts";
import { asObject, isObject, type JsonObject } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import { type Reply, type RpcRequest, serialize, toolError } from "../../upstream/index.ts";
import type { Client } from "../client.ts";
import { type Endpoint, lookUpName, upToDate } from "../endpoint.ts";
import { replyForClient } from "../eras.ts";
import { forward } from "../forward.ts";
import { jsonResponse } from "../refusal.ts";
import { searchTools } from "./search.ts";
import { CALL_TOOL, quoteSchema, TOOL_SEARCH } from "./tools.ts";
import { WrappedCall } from "./wrapped-call.ts";

/** A call to `ToolSearch`, `CallTool` or `CallReadOnlyTool`. They work whether or not they are listed. */
export async function callDeferred(
  endpoint: Endpoint,
  client: Client,
  message: RpcRequest,
  bytes: number,
): Promise<Response> {
  const { id, method, params } = message;
  const wrapperName = String(params.name);
  if (await isServersOwn(endpoint, wrapperName)) return forward(endpoint, client, message, bytes);

  const answer = (reply: Reply): Response =>
    jsonResponse({ text: serialize({ id, ...replyForClient(client, method, reply, undefined) }) });
  if (wrapperName === TOOL_SEARCH.name) {
    return answer(await searchTools(await upToDate(endpoint, client.request), asObject(params.arguments)));
  }

  const inner = unwrap(asObject(params.arguments));
  if ("fault" in inner) return answer(toolError(`${inner.fault} ${quoteSchema(wrapperName, CALL_TOOL.inputSchema)}`));
  const wrapped = new WrappedCall(wrapperName, inner.name);
  return forward(endpoint, client, { ...message, params: { ...params, ...inner } }, bytes, wrapped);
}

/** A server may have tools of these names too, as another gateway does. Its endpoint lists those, unless it defers. */
async function isServersOwn(endpoint: Endpoint, name: string): Promise<boolean> {
  if (endpoint.only === undefined || endpoint.toolMode === "deferred") return false;
  const { entry } = await lookUpName(endpoint, "tools", name);
  return entry?.name === name && mayUse(endpoint.access, endpoint.only, "tools", entry);
}

function unwrap(given: JsonObject): { name: string; arguments: JsonObject } | { fault: string } {
  const { name, arguments: inner, ...others } = given;
  const [stray] = Object.keys(others);
  if (typeof name !== "string") return { fault: "name must be a string." };
  if (inner !== undefined && inner !== null && !isObject(inner)) return { fault: "arguments must be an object." };
  // Dropping it would run the tool without an argument that the caller meant to give.
  if (stray !== undefined) return { fault: `${stray.slice(0, limits.nameLength)} must be inside arguments.` };
  return { name, arguments: asObject(inner) };
}
