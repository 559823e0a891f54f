import type { Runtime } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { type Connection, isStdio } from "./connection.ts";
import { hasCode, speaksSse, UpstreamFailure } from "./failures.ts";
import { type OpenSession, shakeHands } from "./handshake.ts";
import { SseWire } from "./http/sse-wire.ts";
import { type Listing, readListing } from "./listing.ts";
import { inspectProcess } from "./stdio/start.ts";
import { answerAlone } from "./wire.ts";

/** How long the guess at the other transport may add to a test that has already failed. */
const SECOND_GUESS_SECONDS = 3;

/** How long a test waits for a process to start, and the name under which it can go on waiting later. */
export type Attempt = { waitSeconds: number; hold: string };

/** A handshake and a full listing. Over HTTP it has a session of its own, which proves that a new one can be opened. */
export async function inspect(runtime: Runtime, connection: Connection, attempt?: Attempt): Promise<Listing> {
  if (isStdio(connection)) {
    const once = { waitSeconds: limits.startWaitSeconds, hold: crypto.randomUUID() };
    return inspectProcess(runtime.env, connection, attempt ?? once);
  }
  const session = await open(runtime, connection).catch(async (error) => {
    if (!hasCode(error, "not_mcp", "session_lost")) throw error;
    throw (await wrongTransport(runtime, { ...connection, timeoutSeconds: SECOND_GUESS_SECONDS })) ?? error;
  });
  try {
    return await readListing(session, connection);
  } finally {
    runtime.waitUntil(session.wire.close());
  }
}

function open(runtime: Runtime, connection: Connection): Promise<OpenSession> {
  return shakeHands(runtime, connection, (message, wire) => answerAlone(wire, message));
}

async function wrongTransport(runtime: Runtime, connection: Connection): Promise<UpstreamFailure | undefined> {
  try {
    if (connection.transport === "http") {
      const wire = new SseWire(runtime.env, connection);
      await wire.open(() => undefined);
      await wire.close();
      return speaksSse();
    }
    runtime.waitUntil((await open(runtime, { ...connection, transport: "http" })).wire.close());
    return new UpstreamFailure("speaks_http", 'The server speaks Streamable HTTP. Change its type to "http".');
  } catch (error) {
    if (error instanceof UpstreamFailure) return undefined;
    throw error;
  }
}
