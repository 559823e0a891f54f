// MCP over bare HTTP, for what an SDK would hide or refuse to send.
import { createParser } from "eventsource-parser";
import { type Json, type Patchbay, type Reply, readReply } from "./patchbay.ts";

export const MODERN_VERSION = "2026-07-28";
export const ERAS = ["modern", "legacy"] as const;
export type Era = (typeof ERAS)[number];

/** With `fetch`, a client sends its requests through that. */
export type Endpoint = { url: string; key: string; fetch?: typeof fetch };

/** `/mcp`, or the endpoint of one server. */
export function endpoint(patchbay: Patchbay, server?: string): Endpoint {
  return { url: `${patchbay.url}/mcp${server ? `/servers/${server}` : ""}`, key: patchbay.apiKey };
}

/** The same endpoint, with its tools listed in full or deferred, however many they are. */
export function withTools(target: Endpoint, mode: "all" | "deferred"): Endpoint {
  return { ...target, url: `${target.url}?tools=${mode}` };
}

/** Leaves out Patchbay's own tools, which `/mcp` and an agent's endpoint list beside the servers'. */
export function withoutBuiltIns<Tool extends { name: string }>(tools: Tool[]): Tool[] {
  return tools.filter(({ name }) => !name.startsWith("patchbay__"));
}

/** `body` is the last message, whether it came as JSON or as an event. */
export type RpcReply = Reply & { messages: Json[] };

type Extras = { headers?: Record<string, string>; signal?: AbortSignal };

/** Posts a string as it is, and anything else as JSON. */
export async function post(target: Endpoint, body: unknown, extras: Extras = {}): Promise<RpcReply> {
  const { url, key, fetch: send = fetch } = target;
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    ...(key && { authorization: `Bearer ${key}` }),
    ...extras.headers,
  };
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const reply = await readReply(await send(url, { method: "POST", headers, body: text, signal: extras.signal }));

  const messages = reply.body ? [reply.body] : [];
  if (reply.headers.get("content-type")?.startsWith("text/event-stream")) {
    createParser({
      onEvent: ({ event = "message", data }) => event === "message" && data && messages.push(JSON.parse(data)),
    }).feed(reply.text);
  }
  return { ...reply, messages, body: messages.at(-1) };
}

/** A well-formed request of the era, in parts that a test can spoil. */
export function frame(era: Era, method: string, params: Json = {}, id: string | number = 1) {
  if (era === "legacy") {
    return { message: { jsonrpc: "2.0", id, method, params }, headers: { "mcp-protocol-version": "2025-11-25" } };
  }
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
    "io.modelcontextprotocol/clientCapabilities": {},
    ...params._meta,
  };
  const name = params.name ?? params.uri;
  const headers = { "mcp-protocol-version": MODERN_VERSION, "mcp-method": method, ...(name && { "mcp-name": name }) };
  return { message: { jsonrpc: "2.0", id, method, params: { ...params, _meta } }, headers };
}

type RequestExtras = Extras & { id?: string | number };

/** A client without an SDK. It does no handshake, which Patchbay needs in neither era. */
export function bareClient(era: Era, target: Endpoint) {
  function request(method: string, params?: object, extras: RequestExtras = {}): Promise<RpcReply> {
    const { message, headers } = frame(era, method, params, extras.id);
    return post(target, message, { ...extras, headers: { ...headers, ...extras.headers } });
  }
  /** The tools whose names start with `prefix`. */
  const tools = async (prefix = ""): Promise<Json[]> =>
    (await request("tools/list")).body.result.tools.filter((tool: Json) => tool.name.startsWith(prefix));
  return {
    request,
    /** The response to a tool call. */
    call: async (name: string, args: object = {}, extras?: RequestExtras): Promise<Json> =>
      (await request("tools/call", { name, arguments: args }, extras)).body,
    tools,
    serverTools: async (): Promise<Json[]> => withoutBuiltIns(await tools()),
  };
}

/** Does a legacy handshake, and returns the header that names its session. */
export async function openSession(target: Endpoint): Promise<Record<string, string>> {
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bare", version: "1" } };
  const { headers } = await post(target, frame("legacy", "initialize", params).message);
  return { "mcp-session-id": headers.get("mcp-session-id") ?? "" };
}

export function textOf(result: Json): string {
  return result?.content?.[0]?.text;
}

/** The text of a response that must be an `isError` result. */
export function failureText(response: Json): string {
  if (response?.result?.isError !== true) throw new Error(`Expected an isError result: ${JSON.stringify(response)}`);
  return textOf(response.result);
}
