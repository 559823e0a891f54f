import { type KnownServer, mayUse } from "../../access/index.ts";
import { type Mailbox, usableServers } from "../../calls/index.ts";
import { loadCatalogs } from "../../catalog/index.ts";
import { limits } from "../../platform/limits.ts";
import { ErrorCode, offersSubscriptions } from "../../upstream/index.ts";
import { type Endpoint, lookUpUri } from "../endpoint.ts";
import { invalidParams, Refusal } from "../refusal.ts";

const TOO_MANY = `A client can subscribe to at most ${limits.subscriptionsPerClient} resources.`;

/** Those of `servers` whose resources this caller can subscribe to. */
export async function subscribable({ runtime, access }: Endpoint, servers: KnownServer[]): Promise<KnownServer[]> {
  const readable = servers.filter((server) => mayUse(access, server, "resources"));
  const catalogs = await loadCatalogs(runtime.env, readable);
  return catalogs.flatMap(([server, { overview }]) => (offersSubscriptions(overview?.capabilities) ? [server] : []));
}

export async function takesSubscriptions(endpoint: Endpoint): Promise<boolean> {
  return (await subscribable(endpoint, usableServers(endpoint.access, endpoint.only))).length > 0;
}

/** A URI means something else on each endpoint, and nothing stops a client from using one session on several. */
export function scopeOf({ only, access }: Endpoint): string {
  return `${only?.id} ${access.agent?.id}`;
}

/** The `resourceSubscriptions` of a modern client's `subscriptions/listen`. */
export function readUris(given: unknown = []): string[] {
  const field = "params.notifications.resourceSubscriptions";
  if (!Array.isArray(given)) throw invalidParams(`${field} must be an array.`);
  if (given.length > limits.subscriptionsPerClient) throw invalidParams(TOO_MANY);
  return [...new Set(given.map((uri) => readUri(uri, `Each of ${field}`)))];
}

/** A legacy client's `resources/subscribe`. Its listening stream does the rest, in whichever isolate that runs. */
export async function subscribe(endpoint: Endpoint, mailbox: Mailbox, given: unknown): Promise<void> {
  const uri = readUri(given, "params.uri");
  const { server } = lookUpUri(endpoint, uri);
  if (server === undefined || !mayUse(endpoint.access, server, "resources")) {
    throw new Refusal(ErrorCode.legacyResourceNotFound, "Resource not found.", { data: { uri } });
  }
  if ((await subscribable(endpoint, [server])).length === 0) {
    throw new Refusal(ErrorCode.methodNotFound, `The server "${server.name}" offers no subscriptions.`);
  }
  if (!mailbox.hasSession) {
    throw new Refusal(ErrorCode.invalidRequest, "A subscription needs the Mcp-Session-Id that initialize returns.");
  }
  const outcome = await mailbox.subscribe(scopeOf(endpoint), uri);
  if (outcome === "too_many") throw invalidParams(TOO_MANY);
  if (outcome === "refused") {
    const most = `the limit of ${limits.subscriptionsPerSession} in one session`;
    throw invalidParams(`The server "${server.name}" refused this subscription, or has reached ${most}.`);
  }
}

export function unsubscribe(endpoint: Endpoint, mailbox: Mailbox, given: unknown): Promise<void> {
  return mailbox.unsubscribe(scopeOf(endpoint), readUri(given, "params.uri"));
}

function readUri(uri: unknown, field: string): string {
  if (typeof uri === "string" && uri !== "" && uri.length <= limits.subscribedUriLength) return uri;
  throw invalidParams(`${field} must be a string of 1 to ${limits.subscribedUriLength} characters.`);
}
