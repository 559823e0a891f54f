import { sessionWith } from "../calls/index.ts";
import { ApiError, logFault } from "../platform/errors.ts";
import { asObject } from "../platform/json.ts";
import {
  CHANGING_LISTS,
  capture,
  type Invocation,
  Meta,
  NEWEST_LEGACY_VERSION,
  type RpcRequest,
  serialize,
} from "../upstream/index.ts";
import type { Client } from "./client.ts";
import { isAtLeast } from "./conversation.ts";
import { type Endpoint, openEndpoint } from "./endpoint.ts";
import { EventStream } from "./event-stream.ts";
import { type ChangingList, changedLists, fingerprint } from "./list-watch.ts";

/** Each look may cost a database query, and an invocation gets a thousand. */
const LOOK_EVERY_MS = 1500;
const LOOKS_PER_STREAM = 400;
/** A change also costs the snapshot, and the catalogs of each list. */
const LOOKS_PER_CHANGE = 4;

type Listener = {
  /** The lists as the client last knew them, if it has listened before. */
  since?: string | null;
  onStart(stream: EventStream, fingerprint: string): void;
  onChange(stream: EventStream, lists: ChangingList[], fingerprint: string): void;
  onServerNotification?(stream: EventStream, notification: Invocation): void;
  onEnd?(stream: EventStream): void;
};

/** A legacy client's GET stream. Its event id is the fingerprint, so a change between two streams is not missed. */
export function listenLegacy(endpoint: Endpoint, { request, mailbox }: Client & { era: "legacy" }): Promise<Response> {
  return listen(endpoint, request, {
    since: request.headers.get("last-event-id"),
    onStart: (stream, id) => {
      // Earlier clients take an event without data for a broken message.
      if (request.headers.get("mcp-protocol-version") === NEWEST_LEGACY_VERSION) stream.write(`id: ${id}\ndata: \n\n`);
    },
    onChange: (stream, lists, id) => {
      stream.write(`id: ${id}\n`);
      for (const list of lists) stream.send(serialize({ method: `notifications/${list}/list_changed` }));
    },
    onServerNotification: async (stream, { method, params }) => {
      if (method !== "notifications/message" || stream.isBackedUp) return;
      const wanted = await mailbox.logLevel().catch(() => undefined);
      if (wanted === undefined || isAtLeast(params.level, wanted)) stream.send(serialize({ method, params }));
    },
  });
}

export function listenModern(endpoint: Endpoint, { request }: Client, { id, params }: RpcRequest): Promise<Response> {
  const wanted = CHANGING_LISTS.filter((list) => asObject(params.notifications)[`${list}ListChanged`] === true);
  const notifications = Object.fromEntries(wanted.map((list) => [`${list}ListChanged`, true]));
  const _meta = { [Meta.subscriptionId]: id };
  return listen(endpoint, request, {
    onStart: (stream) => {
      stream.send(serialize({ method: "notifications/subscriptions/acknowledged", params: { notifications, _meta } }));
    },
    onChange: (stream, lists) => {
      for (const list of lists.filter((each) => wanted.includes(each))) {
        stream.send(serialize({ method: `notifications/${list}/list_changed`, params: { _meta } }));
      }
    },
    onEnd: (stream) => stream.send(serialize({ id, result: { resultType: "complete", _meta } })),
  });
}

/** Watches the revision, which works from any isolate. The key is checked at every look, so revoking it ends this. */
async function listen(first: Endpoint, request: Request, listener: Listener): Promise<Response> {
  const { runtime } = first;
  const { pathname } = new URL(request.url);
  let isGone = false;
  let known = await fingerprint(first);
  const stream = new EventStream(() => {
    isGone = true;
  });
  if (listener.since && listener.since !== known) listener.onChange(stream, changedLists(listener.since, known), known);
  listener.onStart(stream, known);

  const watch = async (): Promise<void> => {
    let { revision } = first.access.snapshot;
    for (let look = 0; look < LOOKS_PER_STREAM && !isGone && !request.signal.aborted; look++) {
      await scheduler.wait(LOOK_EVERY_MS);
      const endpoint = await openEndpoint(runtime, request, pathname);
      if (endpoint.access.snapshot.revision === revision) continue;
      look += LOOKS_PER_CHANGE;
      // The stream of a server that has been replaced or moved is of no more use. The client will open another.
      if (connectionOf(endpoint) !== connectionOf(first)) isGone = true;
      revision = endpoint.access.snapshot.revision;
      const current = await fingerprint(endpoint);
      if (current !== known) listener.onChange(stream, changedLists(known, current), current);
      known = current;
    }
  };
  const leave = await attendServer(first, (notification) => listener.onServerNotification?.(stream, notification));
  const watching = watch()
    .catch((error) => error instanceof ApiError || logFault("watching for list changes", error))
    .finally(() => {
      leave?.();
      listener.onEnd?.(stream);
      stream.close();
    });
  runtime.waitUntil(watching);
  return stream.response;
}

/** One server's endpoint keeps that server's own stream open. Doing so for all of /mcp would never let them rest. */
async function attendServer(
  { runtime, access, only }: Endpoint,
  onNotification: (notification: Invocation) => void,
): Promise<(() => void) | undefined> {
  const session = only && (await capture(sessionWith(runtime, access, only)));
  return session && "value" in session ? session.value.attend(undefined, onNotification) : undefined;
}

function connectionOf({ only }: Endpoint): string {
  return `${only?.id} ${only?.row.connectionVersion} ${only?.login?.id}`;
}
