// The official SDK's clients of both eras, behind one face.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as LegacyStdioTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as LegacyTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CreateMessageRequestSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import type { Json } from "./patchbay.ts";
import { type Endpoint, type Era, MODERN_VERSION, withoutBuiltIns } from "./rpc.ts";

/** A handler's presence declares the capability. */
type Abilities = { elicit?(params: Json): Json; sample?(params: Json): Json; opensLinks?: boolean };

type CallOptions = { signal?: AbortSignal; onprogress?(progress: Json): void };

export type Caller = {
  /** For the methods that both SDKs spell alike. */
  sdk: Client | LegacyClient;
  call(name: string, args?: object, options?: CallOptions): Promise<Json>;
  toolNames(): Promise<string[]>;
  /** Without the built-in tools. */
  serverToolNames(): Promise<string[]>;
  /** Notifications other than progress, as they arrived. */
  heard: Json[];
  setLogLevel(level: "debug" | "error"): Promise<unknown>;
  /** Resolves once the stream for list changes is open. */
  listen(): Promise<unknown>;
};

const info = { name: "test-client", version: "1" };

function capabilitiesOf({ elicit, sample, opensLinks }: Abilities) {
  return {
    ...(elicit && { elicitation: { form: {}, ...(opensLinks && { url: {} }) } }),
    ...(sample && { sampling: {} }),
  };
}

/** A command that speaks MCP on stdio. */
export type Program = { command: string; args: string[]; env?: Record<string, string> };

function withKey({ key }: Endpoint): RequestInit {
  return { headers: { authorization: `Bearer ${key}` } };
}

type EraParts = Omit<Caller, "heard" | "toolNames" | "serverToolNames">;

async function connectModern(target: Endpoint | Program, abilities: Abilities): Promise<EraParts> {
  const { elicit, sample } = abilities;
  const versionNegotiation = { mode: { pin: MODERN_VERSION } };
  const sdk = new Client(info, { capabilities: capabilitiesOf(abilities), versionNegotiation });
  if (elicit) sdk.setRequestHandler("elicitation/create", ({ params }) => elicit(params));
  if (sample) sdk.setRequestHandler("sampling/createMessage", ({ params }) => sample(params));
  await sdk.connect(
    "command" in target
      ? new StdioClientTransport(target)
      : new StreamableHTTPClientTransport(new URL(target.url), { requestInit: withKey(target), fetch: target.fetch }),
  );

  const _meta: Record<string, string> = {};
  return {
    sdk,
    call: (name, args = {}, options) => sdk.callTool({ name, arguments: { ...args }, _meta: { ..._meta } }, options),
    setLogLevel: async (level) => Object.assign(_meta, { "io.modelcontextprotocol/logLevel": level }),
    listen: () => sdk.listen({ toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true }),
  };
}

async function connectLegacy(target: Endpoint | Program, abilities: Abilities): Promise<EraParts> {
  const { elicit, sample } = abilities;
  const sdk = new LegacyClient(info, { capabilities: capabilitiesOf(abilities) });
  if (elicit) sdk.setRequestHandler(ElicitRequestSchema, ({ params }) => elicit(params));
  if (sample) sdk.setRequestHandler(CreateMessageRequestSchema, ({ params }) => sample(params));

  // This SDK opens its GET stream by itself, and does not say when.
  const streamOpened = Promise.withResolvers<void>();
  async function watchedFetch(input: string | URL, init?: RequestInit) {
    const response = await ((target as Endpoint).fetch ?? fetch)(input, init);
    if (init?.method === "GET" && response.ok) streamOpened.resolve();
    return response;
  }
  await sdk.connect(
    "command" in target
      ? new LegacyStdioTransport(target)
      : new LegacyTransport(new URL(target.url), { requestInit: withKey(target), fetch: watchedFetch }),
  );

  return {
    sdk,
    call: (name, args = {}, options) => sdk.callTool({ name, arguments: { ...args } }, undefined, options),
    setLogLevel: (level) => sdk.setLoggingLevel(level),
    listen: () => streamOpened.promise,
  };
}

/** Connects a client that is closed when the test ends. */
export async function connect(era: Era, target: Endpoint | Program, abilities: Abilities = {}): Promise<Caller> {
  const open = era === "modern" ? connectModern : connectLegacy;
  const parts = await open(target, abilities);
  onTestFinished(() => parts.sdk.close());

  const heard: Json[] = [];
  parts.sdk.fallbackNotificationHandler = async (notification: Json) => void heard.push(notification);
  const toolNames = async () => (await parts.sdk.listTools()).tools.map((tool) => tool.name);
  const serverToolNames = async () => withoutBuiltIns((await parts.sdk.listTools()).tools).map((tool) => tool.name);
  return { ...parts, heard, toolNames, serverToolNames };
}
