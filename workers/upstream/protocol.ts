import { asObject, isObject, type JsonObject } from "../platform/json.ts";

// The SDK has these constants too, but importing it would evaluate all its schemas in every isolate.

export const MODERN_VERSION = "2026-07-28";
export const NEWEST_LEGACY_VERSION = "2025-11-25";
export const LEGACY_VERSIONS = [NEWEST_LEGACY_VERSION, "2025-06-18", "2025-03-26", "2024-11-05"];

export type Era = "modern" | "legacy";

export function eraOf(protocolVersion: string | undefined): Era {
  return protocolVersion === MODERN_VERSION ? "modern" : "legacy";
}

/** Whether this answer to `server/discover` is a modern server's. */
export function offersModern(result: JsonObject | undefined): result is JsonObject {
  return Array.isArray(result?.supportedVersions) && result.supportedVersions.includes(MODERN_VERSION);
}

export const META_PREFIX = "io.modelcontextprotocol/";
export const Meta = {
  protocolVersion: `${META_PREFIX}protocolVersion`,
  clientCapabilities: `${META_PREFIX}clientCapabilities`,
  clientInfo: `${META_PREFIX}clientInfo`,
  logLevel: `${META_PREFIX}logLevel`,
  serverInfo: `${META_PREFIX}serverInfo`,
  subscriptionId: `${META_PREFIX}subscriptionId`,
} as const;

export const ErrorCode = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  legacyResourceNotFound: -32002,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
  urlElicitationRequired: -32042,
} as const;

export const LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

/** A string, a number, or the `JSON.rawJSON` of an integer that a number cannot hold. */
export type RequestId = string | number | ReturnType<typeof JSON.rawJSON>;
export type RpcError = { code: number; message: string; data?: unknown };
export type Reply = { result: JsonObject; error?: undefined } | { error: RpcError; result?: undefined };
export type Invocation = { method: string; params: JsonObject };

export type RpcRequest = Invocation & { kind: "request"; id: RequestId };
export type RpcNotification = Invocation & { kind: "notification" };
type RpcResponse = { kind: "response"; id: RequestId | null; reply: Reply };
export type Message = RpcRequest | RpcNotification | RpcResponse;

/** Checks the envelope and nothing inside it. Undefined means that the value is no JSON-RPC message. */
export function readMessage(value: unknown): Message | undefined {
  if (!isObject(value) || value.jsonrpc !== "2.0") return undefined;
  const { id, method, params = {}, result, error } = value;
  if (typeof method === "string") {
    if (!isObject(params)) return undefined;
    if (id === undefined) return { kind: "notification", method, params };
    return isRequestId(id) ? { kind: "request", id, method, params } : undefined;
  }
  if (method !== undefined) return undefined;
  if (isObject(error) && typeof error.code === "number" && typeof error.message === "string") {
    return { kind: "response", id: isRequestId(id) ? id : null, reply: { error: error as RpcError } };
  }
  return isObject(result) && isRequestId(id) ? { kind: "response", id, reply: { result } } : undefined;
}

export function isRequestId(id: unknown): id is RequestId {
  return typeof id === "string" || typeof id === "number" || JSON.isRawJSON(id);
}

export function serialize(message: JsonObject): string {
  return JSON.stringify({ jsonrpc: "2.0", ...message });
}

export function errorReply(code: number, message: string, data?: unknown): Reply {
  return { error: { code, message, data } };
}

/** A result, because clients show those to the model and may hide protocol errors from it. */
export function toolError(text: string): Reply {
  return { result: { content: [{ type: "text", text }], isError: true } };
}

/** The words with which a tool's result begins, if it is marked as an error. */
export function toolErrorText(result: JsonObject): string | undefined {
  const [first] = result.isError === true && Array.isArray(result.content) ? result.content : [];
  const { text } = asObject(first);
  return typeof text === "string" ? text : undefined;
}

/** The answer to a server's request that no caller can be asked. */
export function replyAlone({ method }: Invocation): Reply {
  if (method === "ping") return { result: {} };
  return errorReply(ErrorCode.methodNotFound, `Patchbay cannot tell which client ${method} is meant for.`);
}

export const LISTS = {
  tools: { method: "tools/list", capability: "tools", key: "name" },
  prompts: { method: "prompts/list", capability: "prompts", key: "name" },
  resources: { method: "resources/list", capability: "resources", key: "uri" },
  resourceTemplates: { method: "resources/templates/list", capability: "resources", key: "uriTemplate" },
} as const;
export type ListKind = keyof typeof LISTS;
export const LIST_KINDS = Object.keys(LISTS) as ListKind[];

/** The capabilities whose lists can announce a change. */
export const CHANGING_LISTS = ["tools", "prompts", "resources"] as const;

/** The `notifications` of a `subscriptions/listen` for all of them. */
export const EVERY_LIST_CHANGE = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };

export function announcesChanges(capabilities: JsonObject): boolean {
  return CHANGING_LISTS.some((list) => asObject(capabilities[list]).listChanged === true);
}

export const LISTEN_ACKNOWLEDGED = "notifications/subscriptions/acknowledged";
export const RESOURCE_UPDATED = "notifications/resources/updated";

export function offersSubscriptions(capabilities: JsonObject | undefined): boolean {
  return asObject(capabilities?.resources).subscribe === true;
}

/** An update may name a part of the resource that was subscribed to. */
export function coversUri(subscribed: string, updated: string): boolean {
  if (!updated.startsWith(subscribed)) return false;
  return subscribed.endsWith("/") || ["", "/", "?", "#"].includes(updated.charAt(subscribed.length));
}

export function isListChange({ method }: Invocation): boolean {
  return method.endsWith("/list_changed");
}
