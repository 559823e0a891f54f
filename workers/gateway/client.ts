import { Mailbox } from "../calls/index.ts";
import { asObject, isObject } from "../platform/json.ts";
import {
  type Ability,
  abilitiesIn,
  decodeHeaderValue,
  ErrorCode,
  type Invocation,
  LEGACY_VERSIONS,
  LOG_LEVELS,
  Meta,
  type MirroredArgument,
  MODERN_VERSION,
  mirroredValues,
  type RpcRequest,
} from "../upstream/index.ts";
import type { Endpoint } from "./endpoint.ts";
import { Refusal } from "./refusal.ts";
import { readSessionNote } from "./session-note.ts";

/** What a request says about the client that sent it. */
export type Client = { request: Request; abilities: Ability[]; canStream: boolean; isInBatch?: boolean } & (
  | { era: "modern"; logLevel: string | undefined }
  | { era: "legacy"; mailbox: Mailbox }
);

/** Modern `_meta` selects the modern era, and then the headers have to agree with the body. */
export function identifyClient(endpoint: Endpoint, request: Request, message: RpcRequest): Client {
  const meta = asObject(message.params._meta);
  const version = meta[Meta.protocolVersion];
  const header = request.headers.get("mcp-protocol-version");
  if (version === undefined && message.method === "initialize") return legacyClient(endpoint, request);
  if (version === undefined && header !== MODERN_VERSION) {
    if (header !== null && !LEGACY_VERSIONS.includes(header))
      throw unsupported(header, [MODERN_VERSION, ...LEGACY_VERSIONS]);
    return legacyClient(endpoint, request);
  }

  const capabilities = meta[Meta.clientCapabilities];
  const logLevel = meta[Meta.logLevel];
  if (typeof version !== "string") throw badMeta(Meta.protocolVersion);
  if (header !== version) throw mismatch("mcp-protocol-version");
  // As in `server/discover`: a legacy version cannot be stated in `_meta`.
  if (version !== MODERN_VERSION) throw unsupported(version, [MODERN_VERSION]);
  if (!isObject(capabilities)) throw badMeta(Meta.clientCapabilities);
  if (logLevel !== undefined && !isLogLevel(logLevel)) throw badMeta(Meta.logLevel);
  checkMirroredHeaders(request, message);
  return { era: "modern", request, abilities: abilitiesIn(capabilities), logLevel, canStream: acceptsStream(request) };
}

export function legacyClient({ runtime, access }: Endpoint, request: Request): Client & { era: "legacy" } {
  const note = readSessionNote(runtime.env, request.headers.get("mcp-session-id"));
  const canStream = acceptsStream(request);
  const mailbox = new Mailbox(runtime, access.keyId, note?.nonce);
  // A legacy client is asked on the reply's stream, so one that takes no stream cannot be asked.
  return { era: "legacy", request, abilities: (canStream && note?.abilities) || [], canStream, mailbox };
}

export function checkMirroredHeaders(request: Request, message: Invocation, mirrored?: MirroredArgument[]): void {
  for (const [name, value] of mirroredValues(message, mirrored)) {
    const sent = request.headers.get(name);
    if (sent === null || decodeHeaderValue(sent) !== value) throw mismatch(name);
  }
}

export function isLogLevel(level: unknown): level is string {
  return typeof level === "string" && LOG_LEVELS.includes(level);
}

function acceptsStream(request: Request): boolean {
  return request.headers.get("accept")?.includes("text/event-stream") ?? false;
}

function badMeta(key: string): Refusal {
  return new Refusal(ErrorCode.invalidParams, `params._meta["${key}"] is missing or invalid.`, { status: 400 });
}

function mismatch(header: string): Refusal {
  return new Refusal(ErrorCode.headerMismatch, `The header ${header} is missing or differs from the body.`, {
    status: 400,
  });
}

function unsupported(requested: string, supported: string[]): Refusal {
  const data = { supported, requested };
  return new Refusal(ErrorCode.unsupportedVersion, "Unsupported protocol version.", { status: 400, data });
}
