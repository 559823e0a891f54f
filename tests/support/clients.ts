// The official SDK's clients of both eras, behind one face.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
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

type EraParts = Omit<Caller, "heard" | "toolNames" | "serverToolNames">;

async function connectModern(url: URL, requestInit: RequestInit, abilities: Abilities): Promise<EraParts> {
  const { elicit, sample } = abilities;
  const versionNegotiation = { mode: { pin: MODERN_VERSION } };
  const sdk = new Client(info, { capabilities: capabilitiesOf(abilities), versionNegotiation });
  if (elicit) sdk.setRequestHandler("elicitation/create", ({ params }) => elicit(params));
  if (sample) sdk.setRequestHandler("sampling/createMessage", ({ params }) => sample(params));
  await sdk.connect(new StreamableHTTPClientTransport(url, { requestInit }));

  const _meta: Record<string, string> = {};
  return {
    sdk,
    call: (name, args = {}, options) => sdk.callTool({ name, arguments: { ...args }, _meta: { ..._meta } }, options),
    setLogLevel: async (level) => Object.assign(_meta, { "io.modelcontextprotocol/logLevel": level }),
    listen: () => sdk.listen({ toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true }),
  };
}

async function connectLegacy(url: URL, requestInit: RequestInit, abilities: Abilities): Promise<EraParts> {
  const { elicit, sample } = abilities;
  const sdk = new LegacyClient(info, { capabilities: capabilitiesOf(abilities) });
  if (elicit) sdk.setRequestHandler(ElicitRequestSchema, ({ params }) => elicit(params));
  if (sample) sdk.setRequestHandler(CreateMessageRequestSchema, ({ params }) => sample(params));

  // This SDK opens its GET stream by itself, and does not say when.
  const streamOpened = Promise.withResolvers<void>();
  async function watchedFetch(input: string | URL, init?: RequestInit) {
    const response = await fetch(input, init);
    if (init?.method === "GET" && response.ok) streamOpened.resolve();
    return response;
  }
  await sdk.connect(new LegacyTransport(url, { requestInit, fetch: watchedFetch }));

  return {
    sdk,
    call: (name, args = {}, options) => sdk.callTool({ name, arguments: { ...args } }, undefined, options),
    setLogLevel: (level) => sdk.setLoggingLevel(level),
    listen: () => streamOpened.promise,
  };
}

/** Connects a client that is closed when the test ends. */
export async function connect(era: Era, { url, key }: Endpoint, abilities: Abilities = {}): Promise<Caller> {
  const open = era === "modern" ? connectModern : connectLegacy;
  const parts = await open(new URL(url), { headers: { authorization: `Bearer ${key}` } }, abilities);
  onTestFinished(() => parts.sdk.close());

  const heard: Json[] = [];
  parts.sdk.fallbackNotificationHandler = async (notification: Json) => void heard.push(notification);
  const toolNames = async () => (await parts.sdk.listTools()).tools.map((tool) => tool.name);
  const serverToolNames = async () => withoutBuiltIns((await parts.sdk.listTools()).tools).map((tool) => tool.name);
  return { ...parts, heard, toolNames, serverToolNames };
}
