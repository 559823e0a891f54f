import { asObject } from "../../workers/platform/json.ts";
import { waitAtMost } from "../../workers/platform/patience.ts";
import { quoteWithout } from "../../workers/platform/quoting.ts";
import type { Greeting, Started } from "../../workers/runner/protocol.ts";
import { announcesChanges, EVERY_LIST_CHANGE, offersModern, type Reply } from "../../workers/upstream/protocol.ts";
import { Refused } from "../refusal.ts";
import type { Session } from "./session.ts";

export type Handshake = NonNullable<Started["handshake"]>;

/** Silence is how many legacy servers meet a method that they do not know. */
const PROBE_MS = 2000;

/** Finds out the server's era and opens its session. It waits for as long as the server takes. */
export async function greet(session: Session, greeting: Greeting, secrets: string[]): Promise<Handshake> {
  const discover = (): Promise<Reply> => session.ask("server/discover", greeting.discover);
  const discovering = greeting.era === "legacy" ? undefined : discover();
  if (discovering && (greeting.era === "modern" || (await waitAtMost(PROBE_MS, discovering)))) {
    const { result } = await discovering;
    if (offersModern(result)) return openModern(session, greeting, result);
  }

  // Once a server of both eras has taken this it is legacy, whatever it answers to the probe.
  const { result, error } = await session.ask("initialize", greeting.initialize);
  if (result) {
    session.tell({ method: "notifications/initialized" });
    // The process serves callers who want different levels, so it says all, and the Worker picks out each one's.
    if (asObject(result.capabilities).logging) void session.ask("logging/setLevel", { level: "debug" });
    return { era: "legacy", result };
  }

  const late = discovering ?? discover();
  const found = (await waitAtMost(PROBE_MS, late)) ? (await late).result : undefined;
  if (offersModern(found)) return openModern(session, greeting, found);
  const words = quoteWithout(secrets, error.message);
  throw new Refused("not_mcp", `The program refused the MCP handshake with ${words}. Check its command.`);
}

function openModern(session: Session, { discover }: Greeting, result: Handshake["result"]): Handshake {
  const params = { ...discover, notifications: EVERY_LIST_CHANGE };
  if (announcesChanges(asObject(result.capabilities))) void session.ask("subscriptions/listen", params);
  return { era: "modern", result };
}
