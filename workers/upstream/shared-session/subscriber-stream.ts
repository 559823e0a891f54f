import type { Outcome } from "../failures.ts";
import type { LegacySubscriptions } from "../legacy-subscriptions.ts";

/** A subscriber that has gone is noticed only at the next write. */
const KEEP_ALIVE_MS = 2000;
/** A reader that is this far behind is cut off. When it comes back, it takes everything for changed. */
const MOST_UNREAD = 1000;

/** One subscriber's events, from the session's object to an isolate. A call would hold one of its six connections. */
export function subscriberStream(
  uris: string[],
  opening: Promise<Outcome<LegacySubscriptions>>,
): ReadableStream<Uint8Array> {
  const { readable, writable } = new IdentityTransformStream();
  const writer = writable.getWriter();
  const keepAlive = setInterval(() => write(":\n\n"), KEEP_ALIVE_MS);
  let leave: (() => void) | undefined;
  let unread = 0;
  let hasEnded = false;

  function write(text: string): void {
    if (++unread > MOST_UNREAD) end();
    else writer.write(new TextEncoder().encode(text)).then(() => unread--, end);
  }
  function end(): void {
    hasEnded = true;
    clearInterval(keepAlive);
    leave?.();
    writer.close().catch(() => undefined);
  }

  opening.then((outcome) => {
    if (hasEnded || !("value" in outcome)) end();
    else leave = outcome.value.add(uris, { hear: (json) => write(`data: ${json}\n\n`), end });
  }, end);
  return readable;
}
