import { hc } from "hono/client";
import type { Api } from "../../workers/api.ts";
import { asArray, asObject, asText, parseExact } from "../lib/json.ts";
import { openOrganization } from "../lib/open-organization.ts";
import { ApiError } from "./errors.ts";

export function organizationHeader(organizationId: string | undefined): Record<string, string> {
  return organizationId ? { "X-Patchbay-Organization": organizationId } : {};
}

// Annotated, since the inferred type is too long for the compiler to write out.
export const api: ReturnType<typeof hc<Api>>["api"] = hc<Api>("/", {
  headers: () => organizationHeader(openOrganization()),
}).api;

export type Answer = { ok: boolean; status: number; text(): Promise<string> };
export type Success<Given> = Given extends { ok: false }
  ? never
  : Given extends { json(): Promise<infer Body> }
    ? Body
    : never;

function parseBody(text: string): unknown {
  try {
    return parseExact(text);
  } catch {
    return undefined;
  }
}

/** The body of a successful answer. Anything else is thrown as an `ApiError`. */
export async function unwrap<Given extends Answer>(request: Promise<Given>): Promise<Success<Given>> {
  const { ok, status, text } = await request
    .then(async (response) => ({ ok: response.ok, status: response.status, text: await response.text() }))
    .catch((cause: unknown) => {
      if (cause instanceof DOMException && cause.name === "AbortError") throw cause;
      throw new ApiError("Patchbay could not be reached. Check your connection and try again.", 0);
    });
  const body = parseBody(text);
  if (ok && (body !== undefined || text === "")) return body as Success<Given>;

  const { error, code, field, missing, requestId } = asObject(body);
  const sentence = asText(error) ?? `Patchbay gave an unexpected answer (HTTP ${status}).`;
  // A refusal explains itself. A fault does not, and its id is what the operator needs to find it in the logs.
  const message = status >= 500 && asText(requestId) ? `${sentence} (Request id: ${requestId})` : sentence;
  throw new ApiError(message, status, {
    code: asText(code),
    field: asText(field),
    missing: asArray(missing).map(String),
  });
}
