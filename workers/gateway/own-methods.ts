import { asObject } from "../platform/json.ts";
import { product } from "../platform/product.ts";
import {
  abilitiesIn,
  ErrorCode,
  LEGACY_VERSIONS,
  LIST_KINDS,
  LISTS,
  type ListKind,
  LOG_LEVELS,
  Meta,
  MODERN_VERSION,
  NEWEST_LEGACY_VERSION,
  type RpcRequest,
  serialize,
} from "../upstream/index.ts";
import { type Client, isLogLevel } from "./client.ts";
import type { Endpoint } from "./endpoint.ts";
import { introduce } from "./introduction.ts";
import { subscribe, unsubscribe } from "./listening/subscribing.ts";
import { bodyAround, serializedList } from "./lists.ts";
import { type Answer, invalidParams, Refusal } from "./refusal.ts";
import { writeSessionNote } from "./session-note.ts";

/** Lists depend on who asks, and a switch in the dashboard should count at once. */
const UNCACHED_RESULT = { resultType: "complete", ttlMs: 0, cacheScope: "private" };

/** The requests that the gateway answers without asking any server. */
export async function answerItself(endpoint: Endpoint, client: Client, message: RpcRequest): Promise<Answer<BodyInit>> {
  const { id, method, params } = message;
  const kind = LIST_KINDS.find((each) => LISTS[each].method === method);
  if (kind !== undefined) return list(endpoint, client, message, kind);

  if (client.era === "modern") {
    if (method === "server/discover") return discover(endpoint, message);
  } else if (method === "initialize") {
    return initialize(endpoint, message);
  } else if (method === "ping") {
    return { text: serialize({ id, result: {} }) };
  } else if (method === "logging/setLevel") {
    if (!isLogLevel(params.level)) throw invalidParams(`params.level must be one of ${LOG_LEVELS.join(", ")}.`);
    await client.mailbox.setLogLevel(params.level);
    return { text: serialize({ id, result: {} }) };
  } else if (method === "resources/subscribe" || method === "resources/unsubscribe") {
    await (method === "resources/subscribe" ? subscribe : unsubscribe)(endpoint, client.mailbox, params.uri);
    return { text: serialize({ id, result: {} }) };
  }
  // To a legacy client, 404 would mean that its session has ended.
  throw new Refusal(ErrorCode.methodNotFound, "Method not found.", { status: client.era === "modern" ? 404 : 200 });
}

/** Always one page, since some clients read no other. */
async function list(
  endpoint: Endpoint,
  { era }: Client,
  { id, params }: RpcRequest,
  kind: ListKind,
): Promise<Answer<BodyInit>> {
  if (params.cursor) throw invalidParams("Unknown cursor. Lists come in one page.");
  const hints = { ...UNCACHED_RESULT, _meta: endpoint.only ? undefined : { [Meta.serverInfo]: product } };
  const opening = era === "modern" ? `${JSON.stringify(hints).slice(0, -1)},` : "{";
  const before = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${opening}"${kind}":`;
  return { text: bodyAround(before, await serializedList(endpoint, kind, era), "}}") };
}

async function discover(endpoint: Endpoint, { id }: RpcRequest): Promise<Answer> {
  const { serverInfo, ...rest } = await introduce(endpoint);
  const result = {
    ...UNCACHED_RESULT,
    ...rest,
    supportedVersions: [MODERN_VERSION],
    _meta: { [Meta.serverInfo]: serverInfo },
  };
  return { text: serialize({ id, result }) };
}

async function initialize(endpoint: Endpoint, { id, params }: RpcRequest): Promise<Answer> {
  const offered = params.protocolVersion;
  if (typeof offered !== "string") throw invalidParams("params.protocolVersion must be a string.");
  const protocolVersion = LEGACY_VERSIONS.includes(offered) ? offered : NEWEST_LEGACY_VERSION;
  return {
    text: serialize({ id, result: { protocolVersion, ...(await introduce(endpoint)) } }),
    headers: { "mcp-session-id": writeSessionNote(endpoint.runtime.env, abilitiesIn(asObject(params.capabilities))) },
  };
}
