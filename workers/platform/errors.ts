import { currentRequestId, log } from "./log.ts";
import { isStorageFault } from "./storage-faults.ts";

export type ErrorStatus = 400 | 401 | 403 | 404 | 405 | 409 | 413 | 415 | 429 | 503;

const INTERNAL = {
  status: 500,
  code: "internal",
  message: "Patchbay could not complete the request. Try again.",
} as const;
const STORAGE_UNAVAILABLE = {
  status: 503,
  code: "storage_unavailable",
  message:
    "Patchbay's storage did not answer. Try again in a moment, but if the request changes something, check first whether it has taken effect.",
} as const;

/** A refusal that the caller can act on: a sentence for people and a stable `code` for programs. */
export class ApiError extends Error {
  readonly status: ErrorStatus;
  readonly code: string;
  readonly field: string | undefined;
  readonly headers: Record<string, string> = {};
  readonly details: Record<string, unknown> = {};

  constructor(status: ErrorStatus, code: string, message: string, field?: string) {
    super(message);
    this.status = status;
    this.code = code;
    this.field = field;
  }

  /** Adds a header to the response that this error becomes. `name` is in lower case. */
  withHeader(name: string, value: string): this {
    this.headers[name] = value;
    return this;
  }

  /** Adds fields to the response's body. */
  withDetails(details: Record<string, unknown>): this {
    Object.assign(this.details, details);
    return this;
  }
}

export function tooFast(message: string, retryAfterSeconds: number): ApiError {
  const seconds = Math.max(1, Math.ceil(retryAfterSeconds));
  return new ApiError(429, "rate_limited", message).withHeader("retry-after", String(seconds));
}

export function invalidField(field: string, problem: string): ApiError {
  return new ApiError(400, "invalid_field", `${field}: ${problem}`, field);
}

export function notFound(what: string): ApiError {
  return new ApiError(404, "not_found", `There is no such ${what}.`);
}

export function notOwner(message: string): ApiError {
  return new ApiError(403, "not_owner", message);
}

export function limitReached(message: string): ApiError {
  return new ApiError(409, "limit_reached", message);
}

/** What was checked no longer held when it came to be written. */
export function changedMeanwhile(
  message = "Someone else made a change at the same moment. Check it and try again.",
): ApiError {
  return new ApiError(409, "changed_meanwhile", message);
}

/** Logs an error that is not the caller's doing, and returns what they are told, which says nothing of the error itself. */
export function explainFault(during: string, error: unknown): { status: 500 | 503; code: string; message: string } {
  logFault(during, error);
  return isStorageFault(error) ? STORAGE_UNAVAILABLE : INTERNAL;
}

/** The one shape of an error. */
export function errorResponse(error: unknown): Response {
  const requestId = currentRequestId();
  if (!(error instanceof ApiError)) {
    const { status, code, message } = explainFault("answering a request", error);
    return Response.json({ error: message, code, requestId }, { status });
  }
  const { message, code, field, status } = error;
  const headers = { ...(status === 401 && { "www-authenticate": 'Bearer realm="patchbay"' }), ...error.headers };
  return Response.json({ error: message, code, field, ...error.details, requestId }, { status, headers });
}

/** Logs the innermost error alone: drizzle's wrapper quotes a failed query's parameters, hashes and all. */
export function logFault(during: string, error: unknown): void {
  const cause = rootCause(error);
  log("error", `Fault while ${during}`, { error: (cause instanceof Error && cause.stack) || String(cause) });
}

export function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause !== undefined ? rootCause(error.cause) : error;
}
