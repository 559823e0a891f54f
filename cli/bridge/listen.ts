import { setTimeout as sleep } from "node:timers/promises";
import { asObject } from "../../workers/platform/json.ts";
import {
  CHANGING_LISTS,
  LISTEN_ACKNOWLEDGED,
  Meta,
  NEWEST_LEGACY_VERSION,
  RESOURCE_UPDATED,
  type RpcRequest,
  serialize,
} from "../../workers/upstream/protocol.ts";
import { eventsOf, isStream } from "../client/event-stream.ts";
import type { Line, Sending } from "./line.ts";
import { type Output, peek } from "./output.ts";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;

/** Patchbay ends a listening stream every few minutes, and so does a restart. A client on stdio expects one to last. */
async function keepOpen(
  open: () => Promise<Response>,
  read: (stream: Response) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  for (let pause = FIRST_PAUSE_MS; !signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      const response = await open();
      if (isStream(response)) {
        pause = FIRST_PAUSE_MS;
        await read(response);
      } else await response.body?.cancel();
    } catch {
      // The client's next request tells it what is wrong.
    }
    await sleep(pause, undefined, { signal }).catch(() => undefined);
  }
}

export function listenLegacy(
  line: Line,
  output: Output,
  session: Record<string, string>,
  signal: AbortSignal,
): Promise<void> {
  // Whatever the client speaks: only this version's stream starts with an id, by which a missed change is told later.
  const headers: Record<string, string> = { ...session, "mcp-protocol-version": NEWEST_LEGACY_VERSION };
  async function read(stream: Response): Promise<void> {
    for await (const { id, data } of eventsOf(stream)) {
      if (id) headers["last-event-id"] = id;
      if (peek(data).jsonrpc) await output.write(data);
    }
  }
  return keepOpen(() => line.send({ method: "GET", headers, signal }), read, signal);
}

/** Carries on from `first`, the stream that answered the request. */
export function listenModern(
  line: Line,
  output: Output,
  { request, sending, first }: { request: RpcRequest; sending: Sending; first: Response },
  signal: AbortSignal,
): Promise<void> {
  const unread = [first];
  const _meta = { [Meta.subscriptionId]: request.id };
  let isAcknowledged = false;

  async function read(stream: Response): Promise<void> {
    for await (const { data } of eventsOf(stream)) {
      const { method, params } = peek(data);
      const isOpening = method === LISTEN_ACKNOWLEDGED;
      if (isOpening && isAcknowledged) {
        // This era has no event ids, so anything may have changed between two streams.
        const honoured = asObject(asObject(params).notifications);
        for (const list of CHANGING_LISTS.filter((each) => honoured[`${each}ListChanged`])) {
          await output.write(serialize({ method: `notifications/${list}/list_changed`, params: { _meta } }));
        }
        for (const uri of [honoured.resourceSubscriptions ?? []].flat()) {
          await output.write(serialize({ method: RESOURCE_UPDATED, params: { uri, _meta } }));
        }
      } else if (method !== undefined) await output.write(data);
      isAcknowledged ||= isOpening;
    }
  }
  return keepOpen(async () => unread.pop() ?? line.send(sending), read, signal);
}
