import { useMemo, useSyncExternalStore } from "react";
import { EventFeed, type Feed } from "./event-feed.ts";

/** Beyond these, the feeds that nothing shows are let go. */
const KEPT_FEEDS = 50;

const feeds = new Map<string, EventFeed>();

function feedOf(id: string): EventFeed {
  const feed = feeds.get(id) ?? new EventFeed(id);
  for (const [oldId, old] of feeds) {
    if (feeds.size >= KEPT_FEEDS && !old.isWatched) feeds.delete(oldId);
  }
  feeds.set(id, feed);
  return feed;
}

/** An execution's events, live. One that has ended is read once, and opens no stream. */
export function useEvents(id: string): Feed {
  const feed = useMemo(() => feedOf(id), [id]);
  return useSyncExternalStore(feed.subscribe, feed.read);
}
