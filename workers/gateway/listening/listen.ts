import { sessionWith } from "../../calls/index.ts";
import { ApiError, logFault } from "../../platform/errors.ts";
import { asObject } from "../../platform/json.ts";
import { lastCommittedHere } from "../../platform/revisions.ts";
import {
  CHANGING_LISTS,
  capture,
  type Invocation,
  LISTEN_ACKNOWLEDGED,
  Meta,
  NEWEST_LEGACY_VERSION,
  type RpcRequest,
  serialize,
} from "../../upstream/index.ts";
import type { Client } from "../client.ts";
import { isAtLeast } from "../conversation.ts";
import { connectionOf, type Endpoint, openEndpoint } from "../endpoint.ts";
import { EventStream } from "../event-stream.ts";
import { type ChangingList, changedLists, fingerprint } from "./list-watch.ts";
import { readUris, takesSubscriptions } from "./subscribing.ts";
import { Subscriptions } from "./subscriptions.ts";

/** Each look may cost a database query, and an invocation gets a thousand. */
const LOOK_EVERY_MS = 1500;
const LOOKS_PER_STREAM = 400;
/** A change also costs the snapshot, and the catalogs of each list. */
const LOOKS_PER_CHANGE = 4;
/** A change that this isolate has written is known without a query, and need not wait for the next look. */
const GLANCES_PER_LOOK = 6;

type Listener = {
  /** The lists as the client last knew them, if it has listened before. */
  since?: string | null;
  subscriptions: Subscriptions;
  /** Runs before the stream opens, and whenever the endpoint has changed. */
  prepare?(endpoint: Endpoint, end: () => void): Promise<void>;
  onStart(stream: EventStream, fingerprint: string): void;
  onChange(stream: EventStream, lists: ChangingList[], fingerprint: string): void;
  onServerNotification?(stream: EventStream, notification: Invocation): void;
  onEnd?(stream: EventStream): void;
};

/** A legacy client's GET stream. Its event id is the fingerprint, so a change between two streams is not missed. */
export function listenLegacy(endpoint: Endpoint, { request, mailbox }: Client & { era: "legacy" }): Promise<Response> {
  const subscriptions = new Subscriptions(endpoint, {});
  return listen(endpoint, request, {
    since: request.headers.get("last-event-id"),
    subscriptions,
    prepare: async (current, end) => {
      if (mailbox.hasSession && (await takesSubscriptions(current))) await subscriptions.follow(mailbox, end);
    },
    onStart: (stream, id) => {
      // Earlier clients take an event without data for a broken message.
      if (request.headers.get("mcp-protocol-version") === NEWEST_LEGACY_VERSION) stream.write(`id: ${id}\ndata: \n\n`);
      // They were made before this stream, and what changed meanwhile is unknown.
      subscriptions.announceAll();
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
  const uris = readUris(asObject(params.notifications).resourceSubscriptions);
  const _meta = { [Meta.subscriptionId]: id };
  const subscriptions = new Subscriptions(endpoint, { _meta }, uris);
  return listen(endpoint, request, {
    subscriptions,
    onStart: (stream) => {
      const notifications = {
        ...Object.fromEntries(wanted.map((list) => [`${list}ListChanged`, true])),
        resourceSubscriptions: uris.length > 0 ? subscriptions.honoured : undefined,
      };
      stream.send(serialize({ method: LISTEN_ACKNOWLEDGED, params: { notifications, _meta } }));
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
  const end = (): void => {
    isGone = true;
  };
  const { subscriptions } = listener;
  const adopt = async (endpoint: Endpoint): Promise<void> => {
    await subscriptions.moveTo(endpoint);
    await listener.prepare?.(endpoint, end);
  };
  let known = await fingerprint(first);
  await adopt(first);
  const stream = new EventStream(end);
  if (listener.since && listener.since !== known) listener.onChange(stream, changedLists(listener.since, known), known);
  listener.onStart(stream, known);
  subscriptions.sendTo(stream);

  const watch = async (): Promise<void> => {
    let { revision } = first.access.snapshot;
    let wasChanged = false;
    for (let look = 0; look < LOOKS_PER_STREAM && !isGone && !request.signal.aborted; look++) {
      // A run of changes is taken at the usual pace, or it would use up the stream's queries in seconds.
      await (wasChanged ? scheduler.wait(LOOK_EVERY_MS) : pause(first.access.member.organizationId, revision));
      const endpoint = await openEndpoint(runtime, request, pathname);
      wasChanged = endpoint.access.snapshot.revision !== revision;
      if (!wasChanged) continue;
      look += LOOKS_PER_CHANGE;
      // The stream of a server that has been replaced or moved is of no more use. The client will open another.
      if (connectionOf(endpoint.only) !== connectionOf(first.only)) isGone = true;
      revision = endpoint.access.snapshot.revision;
      const current = await fingerprint(endpoint);
      if (current !== known) listener.onChange(stream, changedLists(known, current), current);
      known = current;
      // A server that hangs must not hold up the next look at the key.
      if (!isGone) adopt(endpoint).catch(end);
    }
  };
  const leave = await attendServer(first, (notification) => listener.onServerNotification?.(stream, notification));
  const watching = watch()
    .catch((error) => error instanceof ApiError || logFault("watching for list changes", error))
    .finally(() => {
      leave?.();
      subscriptions.close();
      listener.onEnd?.(stream);
      stream.close();
    });
  runtime.waitUntil(watching);
  return stream.response;
}

async function pause(organizationId: string, revision: number): Promise<void> {
  for (let glance = 0; glance < GLANCES_PER_LOOK; glance++) {
    await scheduler.wait(LOOK_EVERY_MS / GLANCES_PER_LOOK);
    if (lastCommittedHere(organizationId) > revision) return;
  }
}

/** One server's endpoint keeps that server's own stream open. Doing so for all of /mcp would never let them rest. */
async function attendServer(
  { runtime, access, only }: Endpoint,
  onNotification: (notification: Invocation) => void,
): Promise<(() => void) | undefined> {
  const session = only && (await capture(sessionWith(runtime, access, only)));
  return session && "value" in session ? session.value.attend(undefined, onNotification) : undefined;
}
