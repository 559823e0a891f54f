import type { Runtime } from "../platform/env.ts";
import { asObject, isObject, type JsonObject } from "../platform/json.ts";
import { waitAtMost } from "../platform/patience.ts";
import { product } from "../platform/product.ts";
import { capabilitiesFor, SESSION_ABILITIES } from "./abilities.ts";
import type { Connection } from "./connection.ts";
import { breaksProtocol, hasCode, notMcp, UpstreamFailure } from "./failures.ts";
import { SseWire } from "./http/sse-wire.ts";
import { HttpWire } from "./http/wire.ts";
import { quote } from "./masking.ts";
import {
  ErrorCode,
  LEGACY_VERSIONS,
  Meta,
  MODERN_VERSION,
  NEWEST_LEGACY_VERSION,
  offersModern,
  type Reply,
  type RpcError,
} from "./protocol.ts";
import { ownRequest, type ServerMessage, stepSeconds, type Wire } from "./wire.ts";

/** What a server says of itself. */
export type Overview = {
  protocolVersion: string;
  serverInfo: JsonObject;
  capabilities: JsonObject;
  instructions?: string;
};

export type OpenSession = { wire: HttpWire | SseWire; overview: Overview };

export const INITIALIZE_PARAMS = {
  protocolVersion: NEWEST_LEGACY_VERSION,
  capabilities: capabilitiesFor(SESSION_ABILITIES),
  clientInfo: product,
};

/** Finds out the server's era and, if that is legacy, opens a session. */
export async function shakeHands(
  runtime: Runtime,
  connection: Connection,
  onSseMessage: (message: ServerMessage, wire: Wire) => void,
): Promise<OpenSession> {
  if (connection.transport === "sse") {
    const wire = new SseWire(runtime.env, connection);
    await wire.open((message) => onSseMessage(message, wire));
    return initialize(wire, connection);
  }
  const wire = new HttpWire(runtime, connection, {});
  const discovering = discover(runtime, connection);
  const seconds = stepSeconds(connection);
  const hasAnswered = await waitAtMost((seconds * 1000) / 3, discovering);
  if (hasAnswered) return (await discovering) ?? initialize(wire, connection);

  // Some legacy servers never answer a method that they do not know, so the rest of the time is for both eras.
  const initializing = initialize(wire, { ...connection, timeoutSeconds: (seconds * 2) / 3 });
  const session = await Promise.any([discovering.then((found) => found ?? initializing), initializing]).catch(
    ({ errors: [first] }: AggregateError) => Promise.reject(first),
  );
  if (session.wire !== wire)
    runtime.waitUntil(
      initializing.then(
        () => wire.close(),
        () => undefined,
      ),
    );
  return session;
}

/** Undefined unless the server is modern. Legacy servers meet an unknown method with anything, or hang up. */
async function discover(runtime: Runtime, connection: Connection): Promise<OpenSession | undefined> {
  const wire = new HttpWire(runtime, connection, { protocolVersion: MODERN_VERSION });
  const probe = (): Promise<Reply | undefined> =>
    ownRequest(wire, connection, "server/discover").catch((error) => {
      if (!hasCode(error, "not_mcp", "session_lost", "server_error", "connection_lost")) throw error;
      return undefined;
    });
  const first = await probe();
  const result = (invitesRetry(first?.error) ? await probe() : first)?.result;
  return offersModern(result) ? { wire, overview: modernOverview(result) } : undefined;
}

/** A server that is being upgraded may refuse the very version that it names. That is no sign of the legacy era. */
function invitesRetry(error: RpcError | undefined): boolean {
  const { supported } = asObject(error?.data);
  return error?.code === ErrorCode.unsupportedVersion && offersModern({ supportedVersions: supported });
}

async function initialize(wire: OpenSession["wire"], connection: Connection): Promise<OpenSession> {
  try {
    const { result, error } = await ownRequest(wire, connection, "initialize", INITIALIZE_PARAMS);
    if (error) throw notMcp(`it refused the handshake with ${quote(connection, error.message)}`);
    const overview = legacyOverview(connection, result);
    if (wire instanceof HttpWire) wire.protocolVersion = overview.protocolVersion;
    await wire.send({ method: "notifications/initialized" });
    return { wire, overview };
  } catch (error) {
    await wire.close();
    throw error;
  }
}

export function modernOverview(result: JsonObject): Overview {
  const serverInfo = asObject(result._meta)[Meta.serverInfo] ?? result.serverInfo;
  return overviewOf(MODERN_VERSION, { ...result, serverInfo });
}

export function legacyOverview(connection: Connection, result: JsonObject): Overview {
  const version = result.protocolVersion;
  if (typeof version !== "string" || !isObject(result.capabilities)) {
    throw breaksProtocol(connection, "its handshake is malformed");
  }
  if (LEGACY_VERSIONS.includes(version)) return overviewOf(version, result);
  const known = [MODERN_VERSION, ...LEGACY_VERSIONS].join(", ");
  const message = `The server speaks MCP version ${quote(connection, version)}; Patchbay speaks ${known}.`;
  throw new UpstreamFailure("not_mcp", message);
}

function overviewOf(protocolVersion: string, { serverInfo, capabilities, instructions }: JsonObject): Overview {
  return {
    protocolVersion,
    serverInfo: asObject(serverInfo),
    capabilities: asObject(capabilities),
    instructions: typeof instructions === "string" ? instructions : undefined,
  };
}
