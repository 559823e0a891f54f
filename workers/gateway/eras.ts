import { type Entry, subschemas } from "../catalog/index.ts";
import { asObject, isObject, type JsonObject, parseJson } from "../platform/json.ts";
import {
  canAnswer,
  ErrorCode,
  errorReply,
  type Invocation,
  Meta,
  type Reply,
  type RpcError,
} from "../upstream/index.ts";
import type { Client } from "./client.ts";

// What has to differ between a server's message and what a client of the other era gets. All else passes as it is.

/** Legacy clients fail a whole list over a schema that only the modern era allows. */
export function toolForLegacyClient(tool: JsonObject): JsonObject {
  const { inputSchema, outputSchema } = tool;
  const legacy: JsonObject = { ...tool, inputSchema: withObjectProperties(asObject(inputSchema)) };
  if (isObject(outputSchema)) {
    legacy.outputSchema = withObjectProperties(
      outputSchema.type === "object" ? outputSchema : wrapSchema(outputSchema),
    );
  }
  return legacy;
}

export function questionForLegacyClient({ method, params }: Invocation): Invocation {
  return { method, params: params.mode === "url" ? { elicitationId: crypto.randomUUID(), ...params } : params };
}

export function replyForClient(client: Client, method: string, reply: Reply, entry: Entry | undefined): Reply {
  if (client.era === "legacy") return reply.error ? reply : { result: legacyResult(method, reply.result, entry) };
  if (reply.error) return modernError(client, reply.error);
  const result: JsonObject = { resultType: "complete", ...reply.result };
  if (method === "resources/read" && result.resultType === "complete") {
    // What one organization's credentials may read is never for a shared cache.
    Object.assign(result, { ttlMs: result.ttlMs ?? 0, cacheScope: "private" });
  }
  return { result };
}

/** A legacy client takes only an object as structured content, and was given the schema of one. */
export function wrapsForLegacyClient(method: string, entry: Entry | undefined, isAnObject: boolean): boolean {
  const outputSchema = entry?.definition.outputSchema;
  return method === "tools/call" && (!isAnObject || (isObject(outputSchema) && outputSchema.type !== "object"));
}

function legacyResult(method: string, given: JsonObject, entry: Entry | undefined): JsonObject {
  const { resultType, ...result } = given;
  const { structuredContent } = result;
  // A legacy server's null is its way to say "none".
  const hasValue = structuredContent !== undefined && (structuredContent !== null || resultType !== undefined);
  if (hasValue && wrapsForLegacyClient(method, entry, isObject(structuredContent))) {
    result.structuredContent = { result: structuredContent };
  }
  if (resultType === undefined) return result;

  const { [Meta.serverInfo]: serverInfo, ...meta } = asObject(result._meta);
  if (serverInfo !== undefined) result._meta = Object.keys(meta).length > 0 ? meta : undefined;
  return method === "resources/read" ? { ...result, ttlMs: undefined, cacheScope: undefined } : result;
}

function modernError(client: Client, error: RpcError): Reply {
  if (error.code === ErrorCode.legacyResourceNotFound) return { error: { ...error, code: ErrorCode.invalidParams } };
  const { elicitations } = asObject(error.data);
  if (error.code === ErrorCode.urlElicitationRequired && Array.isArray(elicitations) && elicitations.length > 0) {
    const questions = elicitations.map((params) => ({ method: "elicitation/create", params: asObject(params) }));
    if (questions.every((question) => canAnswer(client.abilities, question))) {
      const inputRequests = Object.fromEntries(questions.map((question, at) => [`url-${at}`, question]));
      return { result: { resultType: "input_required", inputRequests } };
    }
  }
  // The other codes of this range are undefined in the modern era, or blame Patchbay's own request.
  const isReserved = error.code <= -32020 && error.code >= -32099 && error.code !== ErrorCode.missingCapability;
  return isReserved ? errorReply(ErrorCode.internal, error.message, error.data) : { error };
}

/** `true` and `false` are schemas, but not to a legacy client. These say the same. */
function withObjectProperties(schema: JsonObject): JsonObject {
  const properties = Object.entries(asObject(schema.properties));
  if (properties.every(([, property]) => typeof property !== "boolean")) return schema;
  const spelledOut = properties.map(([name, each]) => [
    name,
    typeof each === "boolean" ? (each ? {} : { not: {} }) : each,
  ]);
  return { ...schema, properties: Object.fromEntries(spelledOut) };
}

/** Moves a schema under `result`, and its references to itself along with it. */
function wrapSchema({ $schema, ...schema }: JsonObject): JsonObject {
  const result = parseJson(JSON.stringify(schema));
  for (const { schema: part } of schema.$id === undefined ? subschemas(result) : []) {
    if (typeof part.$ref === "string") part.$ref = part.$ref.replace(/^#(?=\/|$)/, "#/properties/result");
  }
  return { $schema, type: "object", properties: { result }, required: ["result"] };
}
