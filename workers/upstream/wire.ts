import { asObject, type JsonObject } from "../platform/json.ts";
import { product } from "../platform/product.ts";
import { type Ability, capabilitiesFor } from "./abilities.ts";
import type { Connection } from "./connection.ts";
import { withDeadline } from "./deadline.ts";
import type { Siphon } from "./message-text.ts";
import type { MirroredArgument } from "./mirrored-headers.ts";
import {
  type Era,
  type Invocation,
  MODERN_VERSION,
  type Reply,
  type RpcNotification,
  type RpcRequest,
  replyAlone,
} from "./protocol.ts";

/** Ids are random, so that callers in any number of isolates can share a session. */
export type Outgoing = Invocation & { id: string };
export type ServerMessage = RpcRequest | RpcNotification;

export type Exchange = {
  signal: AbortSignal;
  /** Gets what the server sends in the course of this request, before its reply. */
  onMessage(message: ServerMessage): void;
  mirrored?: MirroredArgument[];
  siphon?: Siphon;
};

/** A way to exchange messages with a server, whatever the transport. Both methods throw `UpstreamFailure`. */
export type Wire = {
  readonly era: Era;
  request(message: Outgoing, exchange: Exchange): Promise<Reply>;
  /** A notification, or the answer to a request of the server's. */
  send(message: JsonObject): Promise<void>;
};

/** For each step of a handshake or a listing. Under ten seconds, so that adding a silent server ends in a verdict. */
export function stepSeconds(connection: Connection): number {
  return connection.timeoutSeconds ?? 9;
}

/** What a modern request says about its client. */
export function modernMeta(abilities: Ability[], logLevel?: string): JsonObject {
  // Spelled out, since V8 builds an object with computed keys many times as slowly, and every call needs one.
  return {
    "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
    "io.modelcontextprotocol/clientInfo": product,
    "io.modelcontextprotocol/clientCapabilities": capabilitiesFor(abilities),
    "io.modelcontextprotocol/logLevel": logLevel,
  };
}

export function listenRequest(notifications: JsonObject): Outgoing {
  return { id: crypto.randomUUID(), method: "subscriptions/listen", params: { notifications, _meta: modernMeta([]) } };
}

/** A request of Patchbay's own, with no caller to pass anything on to. */
export function ownRequest(
  wire: Wire,
  connection: Connection,
  method: string,
  params: JsonObject = {},
): Promise<Reply> {
  const withMeta =
    wire.era === "modern" ? { ...params, _meta: { ...asObject(params._meta), ...modernMeta([]) } } : params;
  return withDeadline(stepSeconds(connection), (signal) =>
    wire.request(
      { id: crypto.randomUUID(), method, params: withMeta },
      { signal, onMessage: (message) => answerAlone(wire, message) },
    ),
  );
}

/** Answers a server's request when there is no one to ask, so that the server does not wait. */
export function answerAlone(wire: Wire, message: ServerMessage): void {
  if (message.kind === "request") void sendQuietly(wire, { id: message.id, ...replyAlone(message) });
}

/** For messages that nobody waits on: if the server is gone, the request that they belong to says so. */
export function sendQuietly(wire: Wire, message: JsonObject): Promise<void> {
  return wire.send(message).catch(() => undefined);
}
