import {
  type Decision,
  decideFor,
  isKnownServer,
  isOutdated,
  type KnownServer,
  mayUse,
  type ToolSource,
} from "../access/index.ts";
import { type CallRecord, hasNeverStarted, lacksLogin } from "../calls/index.ts";
import type { Entry, NamedKind } from "../catalog/index.ts";
import { asObject, isObject, type JsonObject } from "../platform/json.ts";
import { ErrorCode, type RpcRequest } from "../upstream/index.ts";
import type { Client } from "./client.ts";
import { askedFor, noteDenial } from "./denials.ts";
import { type Endpoint, lookUpName, lookUpUri } from "./endpoint.ts";
import { invalidParams, Refusal, UnknownName } from "./refusal.ts";

/** A request's server, and the parameters that take the server's own names. */
type Target = { server: ToolSource; decision: Decision; renamed: JsonObject; entry?: Entry };
/** Another isolate has changed something, perhaps just what the request lacks, so it starts over. */
type Outdated = { outdated: true };
export type Found = Target | { unstarted: KnownServer } | Outdated;
export type Search = { endpoint: Endpoint; client: Client; record: CallRecord };

const QUOTED_LENGTH = 300;

/** What the caller may not use is not found, exactly as if it did not exist. */
export async function findTarget(search: Search, { method, params }: RpcRequest): Promise<Found> {
  if (method === "resources/read") return resourceTarget(search, params.uri, "uri");
  if (method === "completion/complete") {
    const ref = asObject(params.ref);
    const target =
      ref.type === "ref/prompt"
        ? await namedTarget(search, "prompts", ref.name, "ref.name")
        : await resourceTarget(search, ref.uri, "ref.uri");
    if ("outdated" in target) return target;
    if ("unstarted" in target) throw unknown("prompts", String(ref.name));
    return { server: target.server, decision: target.decision, renamed: { ref: { ...ref, ...target.renamed } } };
  }
  if (params.arguments !== undefined && !isObject(params.arguments)) {
    throw invalidParams("params.arguments must be an object.");
  }
  return namedTarget(search, method === "tools/call" ? "tools" : "prompts", params.name, "name");
}

async function namedTarget(
  { endpoint, record }: Search,
  kind: NamedKind,
  name: unknown,
  field: string,
): Promise<Found> {
  if (typeof name !== "string") throw invalidParams(`params.${field} must be a string.`);
  const { runtime, access, only } = endpoint;
  const { server, entry } = await lookUpName(endpoint, kind, name);
  const decision = server && entry && decideFor(access, server, kind, entry);
  if (!goesThrough(server, decision) && (await isOutdated(runtime.env, access.snapshot))) return { outdated: true };
  if (server && entry && decision && decision.verdict !== "deny") {
    // The login tool stands in for whatever was asked for.
    record.allow(server, entry.role === "logsIn" ? askedFor(name, only?.name).toolName : entry.name, decision.reason);
    return { server, entry, decision, renamed: { name: entry.name } };
  }
  const asked = askedFor(name, only?.name);
  if (server && isKnownServer(server) && hasNeverStarted(server) && mayUse(access, server)) {
    record.allow(server, asked.toolName);
    return { unstarted: server };
  }
  noteDenial(record, access, asked, { server, kind, entry });
  throw unknown(kind, name);
}

function goesThrough(server: ToolSource | undefined, decision: Decision | undefined): boolean {
  return server !== undefined && decision?.verdict === "allow" && !lacksLogin(server);
}

function unknown(kind: NamedKind, name: string): Refusal {
  return new UnknownName(
    ErrorCode.invalidParams,
    `Unknown ${kind === "tools" ? "tool" : "prompt"}: ${name.slice(0, QUOTED_LENGTH)}`,
  );
}

/** A URI is the caller's own data, so the log treats it as an argument and not as a name. */
async function resourceTarget(
  { endpoint, client, record }: Search,
  uri: unknown,
  field: string,
): Promise<Target | Outdated> {
  if (typeof uri !== "string") throw invalidParams(`params.${field} must be a string.`);
  const { serverName, server, uri: ownUri } = lookUpUri(endpoint, uri);
  const { runtime, access } = endpoint;
  const decision = server && decideFor(access, server, "resources");
  if (!goesThrough(server, decision) && (await isOutdated(runtime.env, access.snapshot))) return { outdated: true };
  if (server && decision?.verdict === "allow") {
    record.allow(server, undefined);
    return { server, decision, renamed: { uri: ownUri } };
  }
  noteDenial(record, access, { serverName }, { server, kind: "resources" });
  const code = client.era === "modern" ? ErrorCode.invalidParams : ErrorCode.legacyResourceNotFound;
  const message = "Resource not found. On this endpoint a resource is patchbay://<server>/<its own URI>.";
  throw new Refusal(code, message, { data: { uri } });
}
