import type { Runtime } from "../platform/env.ts";
import { type Connection, isStdio } from "./connection.ts";
import type { Reply } from "./protocol.ts";
import type { Ending } from "./shared-session/audience.ts";
import { SharedSession } from "./shared-session/session.ts";
import type { Handshake } from "./shared-session/session-store.ts";
import { StdioSession } from "./stdio/session.ts";
import type { Exchange, ServerMessage, Wire } from "./wire.ts";

/** One member's way to one server, whatever the transport. */
export type Session = {
  readonly connection: Connection;
  /** With `lost`, a handshake other than that one. A failure here means that no request has been sent. */
  handshake(signal: AbortSignal, lost?: Handshake, onProgress?: (step: string) => void): Handshake | Promise<Handshake>;
  wire(handshake: Handshake): Wire;
  /** Hears the server's shared stream, as a call or as a listening client, until the returned function is called. */
  attend(callId: string | undefined, onMessage: (message: ServerMessage) => void): (ending?: Ending) => void;
  /** For a call that never attended, so that what was said for it goes to no other. */
  reportEnding?(ending: Ending): void;
  /** A `subscriptions/listen` for the server's own URIs, whatever its era. It lasts until it breaks or is aborted. */
  subscribe(handshake: Handshake, uris: string[], exchange: Exchange): Promise<Reply>;
  /** For an update that came on a call's own reply, where no subscriber hears it. */
  reportUpdate?(uri: string): void;
  refreshCatalog(): void;
};

export function sessionOf(runtime: Runtime, connection: Connection, memberId: string): Session {
  return isStdio(connection)
    ? new StdioSession(runtime, connection, memberId)
    : new SharedSession(runtime, connection, memberId);
}
