import { isKnownServer, serverNamed, type ToolSource } from "../access/index.ts";
import { approvalWaitSeconds, attemptCall, awaitFirstStart, CallRecord, loginAnswerIn } from "../calls/index.ts";
import { type Entry, loadCatalog, qualifyUri } from "../catalog/index.ts";
import { ErrorCode, type Reply, type RpcRequest, serialize } from "../upstream/index.ts";
import { awaitLogin } from "./await-login.ts";
import { type Client, checkMirroredHeaders } from "./client.ts";
import { Conversation } from "./conversation.ts";
import type { WrappedCall } from "./deferred/wrapped-call.ts";
import { connectionOf, type Endpoint, reopen, upToDate } from "./endpoint.ts";
import { replyForClient, wrapsForLegacyClient } from "./eras.ts";
import { type Answer, answerToError, Refusal } from "./refusal.ts";
import { qualifyLinks } from "./resource-links.ts";
import type { Rewriting } from "./result-splitter.ts";
import { findTarget } from "./targets.ts";

export const FORWARDED_METHODS = ["tools/call", "prompts/get", "resources/read", "completion/complete"];

type Forwarding = {
  endpoint: Endpoint;
  client: Client;
  caller: Conversation;
  record: CallRecord;
  hasAskedToLogIn?: boolean;
  /** The approval that it has waited for. */
  awaitedId?: string;
  wrapped?: WrappedCall;
};

const NO_COMPLETIONS: Reply = { result: { completion: { values: [] } } };

export function forward(
  endpoint: Endpoint,
  client: Client,
  message: RpcRequest,
  bytes: number,
  wrapped?: WrappedCall,
): Promise<Response> {
  const record = new CallRecord(endpoint.runtime, endpoint.access, message, bytes);
  const caller = new Conversation(endpoint.runtime, client, message.id, record);
  const answering = passOn({ endpoint, client, caller, record, wrapped }, message).catch((error) => {
    record.broke(error instanceof Refusal ? "invalid_request" : "internal");
    return answerToError(message.id, error);
  });
  return caller.respond(answering);
}

async function passOn(forwarding: Forwarding, message: RpcRequest): Promise<Answer> {
  const { endpoint, client, caller, record, hasAskedToLogIn, awaitedId, wrapped } = forwarding;
  const { runtime, access } = endpoint;
  const { method } = message;
  const found = await (wrapped ? wrapped.find(forwarding, message) : findTarget(forwarding, message));
  if ("refusal" in found) return answerWith(client, message, found.refusal);
  if ("outdated" in found) return passOn({ ...forwarding, endpoint: await reopen(endpoint, client.request) }, message);
  if ("unstarted" in found) {
    const call = { access, server: found.unstarted, request: message, caller, record };
    const failure = await awaitFirstStart(runtime, call);
    if (failure) return answerWith(client, message, failure);
    return passOn({ ...forwarding, endpoint: await reopen(endpoint, client.request) }, message);
  }
  const { server, renamed, entry, decision } = found;
  const loginAnswer = loginAnswerIn(message.params);
  if (loginAnswer !== undefined) {
    const awaited = { serverName: server.name, ...loginAnswer };
    const current = loginAnswer.accepted ? await awaitLogin(endpoint, client.request, awaited) : endpoint;
    const params = { ...message.params, inputResponses: undefined };
    return passOn({ ...forwarding, endpoint: current, hasAskedToLogIn: true }, { ...message, params });
  }
  const mirrored = entry?.mirrored;
  // A client mirrors arguments in headers by the schema that it was given, which for a wrapped call is CallTool's.
  if (client.era === "modern" && mirrored?.length && !wrapped) checkMirroredHeaders(client.request, message, mirrored);

  // Tasks are not offered, so a request for one is answered as a plain call, as the protocol asks.
  const request = { method, params: { ...message.params, ...renamed, task: undefined }, mirrored };
  if (method === "completion/complete" && !(await offersCompletions(endpoint, server))) {
    return answerWith(client, message, NO_COMPLETIONS);
  }
  // A batch runs in turn, so its waits would add up.
  const seconds = client.isInBatch ? 0 : approvalWaitSeconds(runtime.env);
  const waiting = { seconds, awaitedId, hasLeft: () => caller.hasLeft() };
  const { era } = client;
  caller.streamLongResults(rewritingFor(forwarding, method, server, entry));
  const attempt = { access, source: server, entry, decision, request, caller, era, record, hasAskedToLogIn, waiting };
  const fromServer = await attemptCall(runtime, attempt);
  if ("awaitedId" in fromServer) {
    return passOn({ ...forwarding, ...fromServer, endpoint: await reopen(endpoint, client.request) }, message);
  }
  // Another isolate may just have stored what it lacked. An approval is spent, though, and a later round cannot restart.
  if (record.wasTurnedAway && decision.verdict === "allow" && message.params.requestState === undefined) {
    const current = await upToDate(endpoint, client.request);
    const [before, now] = [access, current.access].map((each) => connectionOf(serverNamed(each, server.name)));
    if (now !== before) return passOn({ ...forwarding, endpoint: current }, message);
  }
  if (fromServer.result && !endpoint.only) qualifyLinks(server.name, method, fromServer.result);
  return answerWith(client, message, wrapped?.amend(fromServer, entry) ?? fromServer, entry);
}

function rewritingFor(
  { endpoint, client }: Forwarding,
  method: string,
  server: ToolSource,
  entry: Entry | undefined,
): Rewriting | undefined {
  // The log can mask and keep only a result that it has seen whole.
  if (!isKnownServer(server) || server.row.logPayloads) return undefined;
  return {
    method,
    linkPrefix: endpoint.only ? undefined : qualifyUri(server.name, ""),
    wraps: (first) => client.era === "legacy" && wrapsForLegacyClient(method, entry, first === "{"),
  };
}

function answerWith(client: Client, { id, method }: RpcRequest, fromServer: Reply, entry?: Entry): Answer {
  const reply = replyForClient(client, method, fromServer, entry);
  const lacksCapability = client.era === "modern" && reply.error?.code === ErrorCode.missingCapability;
  return { text: serialize({ id, ...reply }), status: lacksCapability ? 400 : 200 };
}

async function offersCompletions({ runtime }: Endpoint, server: ToolSource): Promise<boolean> {
  if (!isKnownServer(server)) return false;
  const { overview } = await loadCatalog(runtime.env, server);
  // The capability is younger than completion itself.
  return overview?.capabilities.completions !== undefined || overview?.protocolVersion === "2024-11-05";
}
