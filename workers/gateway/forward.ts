import { type KnownServer, mayUse } from "../access/index.ts";
import { awaitFirstStart, callServer, hasNeverStarted, loginAnswerIn } from "../calls/index.ts";
import { type Entry, loadCatalog, type NamedKind } from "../catalog/index.ts";
import { asObject, isObject, type JsonObject } from "../platform/json.ts";
import { type Caller, ErrorCode, type Reply, type RpcRequest, serialize } from "../upstream/index.ts";
import { awaitLogin } from "./await-login.ts";
import { type Client, checkMirroredHeaders } from "./client.ts";
import { type Endpoint, openEndpoint, resolveName, resolveUri, serverMeantBy } from "./endpoint.ts";
import { replyForClient } from "./eras.ts";
import { type Answer, invalidParams, Refusal } from "./refusal.ts";
import { qualifyLinks } from "./resource-links.ts";

export const FORWARDED_METHODS = ["tools/call", "prompts/get", "resources/read", "completion/complete"];

/** A request's server, and the parameters that take the server's own names. */
type Target = { server: KnownServer; renamed: JsonObject; entry?: Entry };

const NO_COMPLETIONS: Reply = { result: { completion: { values: [] } } };
const QUOTED_LENGTH = 300;

export async function forward(
  endpoint: Endpoint,
  client: Client,
  message: RpcRequest,
  caller: Caller,
  hasAskedToLogIn = false,
): Promise<Answer> {
  const { runtime, access } = endpoint;
  const { method } = message;
  const found = await findTarget(endpoint, client, message);
  if ("unstarted" in found) {
    const failure = await awaitFirstStart(runtime, { access, server: found.unstarted, request: message, caller });
    if (failure) return answerWith(client, message, failure);
    const reopened = await openEndpoint(runtime, client.request, new URL(client.request.url).pathname);
    return forward(reopened, client, message, caller);
  }
  const { server, renamed, entry } = found;
  const loginAnswer = loginAnswerIn(message.params);
  if (loginAnswer !== undefined) {
    const awaited = { serverName: server.name, ...loginAnswer };
    const current = loginAnswer.accepted ? await awaitLogin(endpoint, client.request, awaited) : endpoint;
    return forward(
      current,
      client,
      { ...message, params: { ...message.params, inputResponses: undefined } },
      caller,
      true,
    );
  }
  const mirrored = entry?.mirrored;
  if (client.era === "modern" && mirrored?.length) checkMirroredHeaders(client.request, message, mirrored);

  // Tasks are not offered, so a request for one is answered as a plain call, as the protocol asks.
  const request = { method, params: { ...message.params, ...renamed, task: undefined }, mirrored };
  const fromServer =
    method === "completion/complete" && !(await offersCompletions(endpoint, server))
      ? NO_COMPLETIONS
      : await callServer(runtime, { access, server, request, caller, era: client.era, hasAskedToLogIn });
  if (fromServer.result && !endpoint.only) qualifyLinks(server.name, method, fromServer.result);
  return answerWith(client, message, fromServer, entry);
}

function answerWith(client: Client, { id, method }: RpcRequest, fromServer: Reply, entry?: Entry): Answer {
  const reply = replyForClient(client, method, fromServer, entry);
  const lacksCapability = client.era === "modern" && reply.error?.code === ErrorCode.missingCapability;
  return { text: serialize({ id, ...reply }), status: lacksCapability ? 400 : 200 };
}

async function findTarget(
  endpoint: Endpoint,
  client: Client,
  { method, params }: RpcRequest,
): Promise<Target | { unstarted: KnownServer }> {
  if (method === "resources/read") return resourceTarget(endpoint, client, params.uri, "uri");
  if (method === "completion/complete") {
    const ref = asObject(params.ref);
    const target =
      ref.type === "ref/prompt"
        ? ((await namedTarget(endpoint, "prompts", ref.name, "ref.name")) ?? refuseUnknown("prompts", ref.name))
        : resourceTarget(endpoint, client, ref.uri, "ref.uri");
    return { server: target.server, renamed: { ref: { ...ref, ...target.renamed } } };
  }
  if (params.arguments !== undefined && !isObject(params.arguments)) {
    throw invalidParams("params.arguments must be an object.");
  }
  const kind = method === "tools/call" ? "tools" : "prompts";
  const target = await namedTarget(endpoint, kind, params.name, "name");
  if (target !== undefined) return target;
  const meant = serverMeantBy(endpoint, String(params.name));
  if (meant && hasNeverStarted(meant) && mayUse(endpoint.access.member, meant)) return { unstarted: meant };
  return refuseUnknown(kind, params.name);
}

async function namedTarget(
  endpoint: Endpoint,
  kind: NamedKind,
  name: unknown,
  field: string,
): Promise<Target | undefined> {
  if (typeof name !== "string") throw invalidParams(`params.${field} must be a string.`);
  const found = await resolveName(endpoint, kind, name);
  return found && { server: found.server, entry: found.entry, renamed: { name: found.entry.name } };
}

function refuseUnknown(kind: NamedKind, name: unknown): never {
  throw invalidParams(`Unknown ${kind === "tools" ? "tool" : "prompt"}: ${String(name).slice(0, QUOTED_LENGTH)}`);
}

function resourceTarget(endpoint: Endpoint, client: Client, uri: unknown, field: string): Target {
  if (typeof uri !== "string") throw invalidParams(`params.${field} must be a string.`);
  const found = resolveUri(endpoint, uri);
  if (found !== undefined) return { server: found.server, renamed: { uri: found.uri } };
  const code = client.era === "modern" ? ErrorCode.invalidParams : ErrorCode.legacyResourceNotFound;
  const message = "Resource not found. On this endpoint a resource is patchbay://<server>/<its own URI>.";
  throw new Refusal(code, message, { data: { uri } });
}

async function offersCompletions({ runtime }: Endpoint, server: KnownServer): Promise<boolean> {
  const { overview } = await loadCatalog(runtime.env, server);
  // The capability is younger than completion itself.
  return overview?.capabilities.completions !== undefined || overview?.protocolVersion === "2024-11-05";
}
