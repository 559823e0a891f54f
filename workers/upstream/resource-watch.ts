import { logFault } from "../platform/errors.ts";
import { asObject } from "../platform/json.ts";
import { unlessAborted } from "../platform/patience.ts";
import { hasCode, UpstreamFailure } from "./failures.ts";
import { coversUri, ErrorCode, LISTEN_ACKNOWLEDGED, RESOURCE_UPDATED } from "./protocol.ts";
import type { Session } from "./session.ts";
import type { Handshake } from "./shared-session/session-store.ts";
import type { ServerMessage } from "./wire.ts";

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

type Watcher = {
  signal: AbortSignal;
  /** After each try: the URIs that the server has taken, or undefined if it could not be asked. */
  onAnswer(accepted: string[] | undefined): void;
  onUpdate(uri: string): void;
};

/** Keeps a server's resources subscribed to until the signal, through lost sessions and restarts. Never rejects. */
export async function watchResources(session: Session, uris: string[], watcher: Watcher): Promise<void> {
  const { signal, onAnswer, onUpdate } = watcher;
  let accepted: string[] | undefined;
  let mayHaveMissed = false;
  let lost: Handshake | undefined;

  const onMessage = ({ method, params }: ServerMessage): void => {
    const { uri, notifications } = params;
    if (method === LISTEN_ACKNOWLEDGED && accepted === undefined) {
      const honoured = asObject(notifications).resourceSubscriptions;
      accepted = uris.filter((each) => Array.isArray(honoured) && honoured.includes(each));
      onAnswer(accepted);
      if (mayHaveMissed) for (const each of accepted) onUpdate(each);
    } else if (method === RESOURCE_UPDATED && typeof uri === "string") {
      if (accepted?.some((each) => coversUri(each, uri))) onUpdate(uri);
    }
  };

  for (let pause = FIRST_RETRY_MS; !signal.aborted; pause = Math.min(2 * pause, LONGEST_RETRY_MS)) {
    const startedAt = Date.now();
    let handshake: Handshake | undefined;
    try {
      handshake = await session.handshake(signal, lost);
      const { error } = await session.subscribe(handshake, uris, { signal, onMessage });
      if (error?.code === ErrorCode.methodNotFound || error?.code === ErrorCode.invalidParams) return onAnswer([]);
    } catch (error) {
      if (!(error instanceof UpstreamFailure || signal.aborted)) logFault("watching resources", error);
      if (hasCode(error, "session_lost") && lost === undefined && handshake !== undefined) {
        lost = handshake;
        continue;
      }
    }
    onAnswer(undefined);
    [accepted, lost, mayHaveMissed] = [undefined, undefined, true];
    if (Date.now() - startedAt > LONGEST_RETRY_MS) pause = FIRST_RETRY_MS;
    await unlessAborted(signal, scheduler.wait(pause)).catch(() => undefined);
  }
}
