import * as sdk from "@modelcontextprotocol/server";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import {
  ErrorCode,
  LEGACY_VERSIONS,
  LISTS,
  LOG_LEVELS,
  Meta,
  MODERN_VERSION,
  NEWEST_LEGACY_VERSION,
  readMessage,
} from "./protocol.ts";

describe("the official SDK agrees on", () => {
  /** For the two constants that the SDK does not export: what its server says to a modern request. */
  async function discover(mirroredMethod: string) {
    const handler = sdk.createMcpHandler(() => new sdk.McpServer({ name: "peer", version: "1" }));
    const _meta = { [Meta.protocolVersion]: MODERN_VERSION, [Meta.clientCapabilities]: {} };
    const request = new Request("http://127.0.0.1/mcp", {
      method: "POST",
      headers: {
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
        "mcp-protocol-version": MODERN_VERSION,
        "mcp-method": mirroredMethod,
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "server/discover", params: { _meta } }),
    });
    return (await handler.fetch(request)).json();
  }

  test("the modern version", async () => {
    expect((await discover("server/discover")).result.supportedVersions).toEqual([MODERN_VERSION]);
  });

  test("the legacy versions, from 2024-11-05 on", () => {
    expect(NEWEST_LEGACY_VERSION).toBe(sdk.LATEST_PROTOCOL_VERSION);
    expect(LEGACY_VERSIONS).toEqual(sdk.SUPPORTED_PROTOCOL_VERSIONS.filter((version) => version >= "2024-11-05"));
  });

  test("the keys of _meta", () => {
    expect(Meta).toEqual({
      protocolVersion: sdk.PROTOCOL_VERSION_META_KEY,
      clientCapabilities: sdk.CLIENT_CAPABILITIES_META_KEY,
      clientInfo: sdk.CLIENT_INFO_META_KEY,
      logLevel: sdk.LOG_LEVEL_META_KEY,
      serverInfo: sdk.SERVER_INFO_META_KEY,
      subscriptionId: sdk.SUBSCRIPTION_ID_META_KEY,
    });
  });

  test("the error codes", async () => {
    const codes = sdk.ProtocolErrorCode;
    expect(ErrorCode).toEqual({
      parse: codes.ParseError,
      invalidRequest: codes.InvalidRequest,
      methodNotFound: codes.MethodNotFound,
      invalidParams: codes.InvalidParams,
      internal: codes.InternalError,
      legacyResourceNotFound: codes.ResourceNotFound,
      headerMismatch: (await discover("tools/list")).error.code,
      missingCapability: codes.MissingRequiredClientCapability,
      unsupportedVersion: codes.UnsupportedProtocolVersion,
      urlElicitationRequired: codes.UrlElicitationRequired,
    });
  });

  test("the log levels, and their order", () => {
    expect(LOG_LEVELS).toEqual(sdk.specTypeSchemas.LoggingLevel.options);
  });

  test.each([
    ["tools", "ListToolsRequest"],
    ["prompts", "ListPromptsRequest"],
    ["resources", "ListResourcesRequest"],
    ["resourceTemplates", "ListResourceTemplatesRequest"],
  ] as const)("the method that lists %s", (kind, type) => {
    expect(sdk.specTypeSchemas[type]["~standard"].validate({ method: LISTS[kind].method }).issues).toBeUndefined();
  });
});

const error = { code: -1, message: "No." };

test.each([
  [
    { id: 0, method: "ping" },
    { kind: "request", id: 0, method: "ping", params: {} },
  ],
  [{ method: "note" }, { kind: "notification", method: "note", params: {} }],
  [
    { id: "", result: {}, error: null },
    { kind: "response", id: "", reply: { result: {} } },
  ],
  [{ error }, { kind: "response", id: null, reply: { error } }],
  [
    { id: 1, result: null, error },
    { kind: "response", id: 1, reply: { error } },
  ],
  [{ result: {} }, undefined],
  [{ id: 1, result: [] }, undefined],
  [{ id: 1, error: { code: "-1", message: "No." } }, undefined],
  [{ id: 1, method: 7, result: {} }, undefined],
])("the envelope %j reads as %j", (fields, expected) => {
  expect(readMessage({ jsonrpc: "2.0", ...fields })).toEqual(expected);
});

test("an envelope that the SDK takes is read as the same kind, and one that is read has what its kind needs", () => {
  const odd = [null, true, 1.5, -1, "", "x", [], [{}], {}];
  const field = (...usual: unknown[]) => fc.oneof(fc.constantFrom(...usual), fc.constantFrom(...usual, ...odd));
  const fields = {
    id: field(0, "a"),
    method: field("ping"),
    params: field({ a: 1 }),
    result: field({}),
    error: field(error),
  };
  const envelopes = fc.record(
    { jsonrpc: field("2.0"), ...fields },
    { requiredKeys: ["jsonrpc"], noNullPrototype: true },
  );
  const kinds = {
    request: sdk.isJSONRPCRequest,
    notification: sdk.isJSONRPCNotification,
    response: sdk.isJSONRPCResponse,
  };
  const property = fc.property(envelopes, (envelope) => {
    const message = readMessage(envelope);
    for (const [kind, isOfKind] of Object.entries(kinds)) if (isOfKind(envelope)) expect(message?.kind).toBe(kind);
    if (message === undefined) return;
    const { kind, reply, id, ...rest } = message;
    // The SDK wants an integer, JSON-RPC only a number.
    const tidy = { jsonrpc: envelope.jsonrpc, ...rest, ...reply, id: typeof id === "number" ? 0 : (id ?? undefined) };
    expect(kinds[kind](JSON.parse(JSON.stringify(tidy)))).toBe(true);
  });
  fc.assert(property, seeded(2000));
});
