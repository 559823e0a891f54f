import { Buffer } from "node:buffer";
import { inMebibytes, mediaType, readRequestText } from "../platform/body.ts";
import { ApiError } from "../platform/errors.ts";
import { asObject, JsonError, parseJson } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import {
  ErrorCode,
  isRequestId,
  type Message,
  type RpcRequest,
  readMessage,
  withTraceContext,
} from "../upstream/index.ts";
import { type Client, identifyClient, legacyClient } from "./client.ts";
import { callDeferred } from "./deferred/dispatch.ts";
import { isDeferredTool } from "./deferred/tools.ts";
import { type Endpoint, upToDate } from "./endpoint.ts";
import { FORWARDED_METHODS, forward } from "./forward.ts";
import { listenModern } from "./listening/listen.ts";
import { answerItself } from "./own-methods.ts";
import { answerToError, invalidRequest, jsonResponse, Refusal } from "./refusal.ts";

export async function handlePost(endpoint: Endpoint, request: Request): Promise<Response> {
  if (mediaType(request) !== "application/json") {
    throw new ApiError(415, "not_json", "Send JSON-RPC, with the header Content-Type: application/json.");
  }
  const text = await readRequestText(request);
  let body: unknown;
  try {
    body = parseJson(text);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const code = error.code === "too_deep" ? ErrorCode.invalidRequest : ErrorCode.parse;
    return jsonResponse(answerToError(null, new Refusal(code, `The body is ${error.message}.`, { status: 400 })));
  }
  if (Array.isArray(body)) return handleBatch(endpoint, request, body);
  return handleOne(endpoint, request, body, { bytes: Buffer.byteLength(text), inBatch: false });
}

async function handleOne(
  endpoint: Endpoint,
  request: Request,
  body: unknown,
  { bytes, inBatch }: { bytes: number; inBatch: boolean },
): Promise<Response> {
  try {
    const message = readMessage(body);
    if (message === undefined) throw invalidRequest("The body is not a JSON-RPC 2.0 message.");
    if (message.kind !== "request") return accept(endpoint, request, message);

    const client = identifyClient(endpoint, request, message);
    if (!inBatch) return await answer(endpoint, client, message, bytes);
    if (client.era === "modern" || message.method === "initialize") throw invalidRequest("This cannot be in a batch.");
    return await answer(endpoint, { ...client, canStream: false, abilities: [], isInBatch: true }, message, bytes);
  } catch (error) {
    // Access has turned out to be over. The status is what makes a client sign in again.
    if (error instanceof ApiError && error.status < 500 && !inBatch) throw error;
    return refuse(body, error);
  }
}

async function answer(endpoint: Endpoint, client: Client, message: RpcRequest, bytes: number): Promise<Response> {
  const { method } = message;
  if (FORWARDED_METHODS.includes(method)) {
    const traced = { ...message, params: withTraceContext(message.params, client.request.headers) };
    if (method === "tools/call" && isDeferredTool(traced.params.name))
      return callDeferred(endpoint, client, traced, bytes);
    return forward(endpoint, client, traced, bytes);
  }
  if (method === "subscriptions/listen" && client.era === "modern") return listenModern(endpoint, client, message);
  const current = method === "ping" ? endpoint : await upToDate(endpoint, client.request);
  return jsonResponse(await answerItself(current, client, message));
}

/** A notification, or a legacy client's answer to a question. */
function accept(endpoint: Endpoint, request: Request, message: Exclude<Message, RpcRequest>): Response {
  const { mailbox } = legacyClient(endpoint, request);
  if (message.kind === "response") {
    if (message.id !== null) mailbox.answer(message.id, message.reply);
  } else if (message.method === "notifications/cancelled" && isRequestId(message.params.requestId)) {
    mailbox.cancel(message.params.requestId);
  }
  return new Response(null, { status: 202 });
}

/** 2025-03-26 has batches. They run in turn, which keeps one invocation within its connections and its memory. */
async function handleBatch(endpoint: Endpoint, request: Request, bodies: unknown[]): Promise<Response> {
  if (bodies.length === 0 || bodies.length > limits.batchMessages) {
    return refuse(null, invalidRequest(`A batch must hold from 1 to ${limits.batchMessages} messages.`));
  }
  const answers: string[] = [];
  let room = limits.resultBytes;
  for (const body of bodies) {
    const response =
      room < 0 && readMessage(body)?.kind === "request"
        ? refuse(body, invalidRequest(`Not run: the batch's replies exceed ${inMebibytes(limits.resultBytes)}.`))
        : await handleOne(endpoint, request, body, { bytes: Buffer.byteLength(JSON.stringify(body)), inBatch: true });
    const text = await response.text();
    room -= text.length;
    if (text !== "") answers.push(text);
  }
  return answers.length > 0 ? jsonResponse({ text: `[${answers.join(",")}]` }) : new Response(null, { status: 202 });
}

function refuse(body: unknown, error: unknown): Response {
  const { id } = asObject(body);
  return jsonResponse(answerToError(isRequestId(id) ? id : null, error));
}
