import { invalidField } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { takesLogins } from "../servers/index.ts";
import type { AuthInput, ServerChanges } from "../servers/schemas.ts";
import { OAUTH_ENDPOINTS, type OAuthSettings, type ServerRow } from "../servers/tables.ts";
import { API_KEY_FIELD, CLIENT_SECRET_FIELD, HEADER_FIELD_PREFIX } from "./fields.ts";

/** The headers that each method fills. */
const AUTH_HEADERS = {
  none: [],
  apiKey: ["authorization", "x-api-key"],
  personalKey: ["authorization", "x-api-key"],
  oauth2: ["authorization"],
};

const DISCOVER_ALL: OAuthSettings = {
  clientId: null,
  hasClientSecret: false,
  authorizationUrl: null,
  tokenUrl: null,
  revocationUrl: null,
  scopes: [],
  resource: null,
  authorizationParams: {},
};

/** What a record shows of its secrets. */
export type SecretSummary = Pick<ServerRow, "authType" | "headerKeys" | "oauth">;
export const NO_SECRETS: SecretSummary = { authType: "none", headerKeys: [], oauth: null };

/** A field's new value, or null to delete it. */
type Values = Map<string, string | null>;
type SecretChanges = { summary: SecretSummary; values: Values; endsLogins: boolean };

/** What is left at a new address: the way to log in, and no secret. */
export function withoutSecrets({ authType, oauth }: SecretSummary): SecretSummary {
  if (authType === "apiKey") return NO_SECRETS;
  return { authType, headerKeys: [], oauth: oauth && { ...oauth, hasClientSecret: false } };
}

/** Applies a request's write-only fields to what is stored: left out keeps, null deletes. */
export function planSecretChanges(
  stored: SecretSummary,
  input: Pick<ServerChanges, "auth" | "headers">,
  /** With these, the record's own headers say how a member's key is sent. */
  hasPersonalKeys = false,
): SecretChanges {
  const values: Values = new Map();
  const { auth } = input;
  const authType = auth === undefined ? stored.authType : planKey(stored, auth, values);
  const oauth = auth === undefined ? stored.oauth : planOAuth(stored.oauth, auth, values);
  const headerKeys = planHeaders(stored.headerKeys, input.headers ?? {}, values);

  const filled = AUTH_HEADERS[hasPersonalKeys ? "none" : authType];
  const clash = headerKeys.find((name) => filled.some((taken) => taken === name.toLowerCase()));
  if (clash !== undefined) {
    const carried = authType === "oauth2" ? "each member's token" : "the API key";
    throw invalidField(`headers.${clash}`, `carries ${carried}. Remove the header, or change the authentication.`);
  }
  const changesMethod = authType !== stored.authType && (takesLogins(stored) || takesLogins({ authType }));
  const endsLogins = changesMethod || hasMoved(stored.oauth, oauth) || oauth?.clientId !== stored.oauth?.clientId;
  return { summary: { authType, headerKeys, oauth }, values, endsLogins };
}

function planKey(stored: SecretSummary, auth: AuthInput, values: Values): SecretSummary["authType"] {
  const apiKey = auth.type === "apiKey" ? auth.apiKey : null;
  if (apiKey === undefined && stored.authType !== "apiKey") {
    throw invalidField("auth.apiKey", "is required for a new server, a new URL, or a server that has no key yet.");
  }
  if (apiKey !== undefined && (apiKey !== null || stored.authType === "apiKey")) values.set(API_KEY_FIELD, apiKey);
  return auth.type === "apiKey" && apiKey === null ? "none" : auth.type;
}

function planOAuth(stored: OAuthSettings | null, auth: AuthInput, values: Values): OAuthSettings | null {
  if (auth.type !== "oauth2") {
    if (stored?.hasClientSecret) values.set(CLIENT_SECRET_FIELD, null);
    return null;
  }
  const { type: _, hasClientSecret: _ignored, clientSecret, ...given } = auth;
  const merged = { ...DISCOVER_ALL, ...stored, ...given };
  const oauth = { ...merged, scopes: merged.scopes ?? [], authorizationParams: merged.authorizationParams ?? {} };
  if ((oauth.authorizationUrl === null) !== (oauth.tokenUrl === null)) {
    const missing = oauth.tokenUrl === null ? "auth.tokenUrl" : "auth.authorizationUrl";
    throw invalidField(missing, "is required too. Give both URLs, or neither to have them discovered.");
  }
  if (clientSecret && oauth.clientId === null) throw invalidField("auth.clientId", "is required with a client secret.");

  const losesSecret = clientSecret === null || oauth.clientId === null || hasMoved(stored, oauth);
  if (clientSecret) values.set(CLIENT_SECRET_FIELD, clientSecret);
  else if (oauth.hasClientSecret && losesSecret) values.set(CLIENT_SECRET_FIELD, null);
  return { ...oauth, hasClientSecret: Boolean(clientSecret) || (oauth.hasClientSecret && !losesSecret) };
}

function hasMoved(before: OAuthSettings | null, after: OAuthSettings | null): boolean {
  return OAUTH_ENDPOINTS.some((endpoint) => before?.[endpoint] !== after?.[endpoint]);
}

function planHeaders(stored: string[], headers: Record<string, string | null>, values: Values): string[] {
  const headerKeys = new Map(stored.map((name) => [name.toLowerCase(), name]));
  const given = Object.entries(headers);
  // Deletions go first, so that one request can replace a header with another spelling of its name.
  for (const [name, value] of given) {
    if (value === null && headerKeys.delete(name.toLowerCase())) values.set(headerField(name), null);
  }
  for (const [name, value] of given) {
    if (value === null) continue;
    if (values.get(headerField(name))) throw invalidField(`headers.${name}`, "is given twice; names ignore case.");
    headerKeys.set(name.toLowerCase(), name);
    values.set(headerField(name), value);
  }
  if (headerKeys.size > limits.headersPerServer) {
    throw invalidField("headers", `must have at most ${limits.headersPerServer} entries.`);
  }
  return [...headerKeys.values()];
}

function headerField(name: string): string {
  return HEADER_FIELD_PREFIX + name.toLowerCase();
}
