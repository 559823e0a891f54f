import { ApiError, explainFault } from "../platform/errors.ts";
import { citingRequestId } from "../platform/log.ts";

/** OAuth's words for the refusals that the rest of Patchbay makes too. */
const OAUTH_CODES: Record<string, string> = {
  too_large: "invalid_request",
  rate_limited: "temporarily_unavailable",
  // Not `invalid_grant`, on which a client throws its tokens away.
  suspended: "temporarily_unavailable",
};

/** An error as OAuth clients read it (RFC 6749, section 5.2). On these routes an `ApiError`'s code is OAuth's. */
export function oauthErrorResponse(error: unknown): Response {
  if (!(error instanceof ApiError)) {
    const { status, message } = explainFault("answering an OAuth request", error);
    const code = status === 503 ? "temporarily_unavailable" : "server_error";
    return Response.json({ error: code, error_description: citingRequestId(message) }, { status });
  }
  const { code, message, status, headers } = error;
  return Response.json({ error: OAUTH_CODES[code] ?? code, error_description: message }, { status, headers });
}

export function invalidGrant(message: string): ApiError {
  return new ApiError(400, "invalid_grant", message);
}

export function invalidTarget(): ApiError {
  return new ApiError(400, "invalid_target", "resource: must be the URL of one of this Patchbay's MCP endpoints.");
}
