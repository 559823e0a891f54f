import { ApiError, explainFault } from "../platform/errors.ts";
import { citingRequestId } from "../platform/log.ts";
import { ErrorCode, type RequestId, serialize } from "../upstream/index.ts";

/** A serialized JSON-RPC response, and what its HTTP response needs if it has one to itself. */
export type Answer<Text extends BodyInit = string> = { text: Text; status?: number; headers?: Record<string, string> };

/** A JSON-RPC error of the gateway's own. */
export class Refusal extends Error {
  readonly code: number;
  readonly status: number;
  readonly data: unknown;

  constructor(code: number, message: string, { status = 200, data }: { status?: number; data?: unknown } = {}) {
    super(message);
    this.code = code;
    this.status = status;
    this.data = data;
  }
}

/** There is no such tool or prompt, or none that the caller may use. */
export class UnknownName extends Refusal {}

export function invalidRequest(message: string): Refusal {
  return new Refusal(ErrorCode.invalidRequest, message, { status: 400 });
}

export function invalidParams(message: string): Refusal {
  return new Refusal(ErrorCode.invalidParams, message);
}

export function answerToError(id: RequestId | null, error: unknown): Answer {
  if (error instanceof Refusal) {
    const { code, message, data, status } = error;
    return { text: serialize({ id, error: { code, message, data } }), status };
  }
  // Access is checked again after a wait, and may have ended.
  if (error instanceof ApiError)
    return { text: serialize({ id, error: { code: ErrorCode.invalidRequest, message: error.message } }) };
  const { message } = explainFault("answering an MCP request", error);
  return { text: serialize({ id, error: { code: ErrorCode.internal, message: citingRequestId(message) } }) };
}

export function jsonResponse({ text, status = 200, headers }: Answer<BodyInit>): Response {
  return new Response(text, { status, headers: { "content-type": "application/json", ...headers } });
}
