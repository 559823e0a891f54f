import type { Topic } from "../../workers/platform/live-updates.ts";
import { keepSocketOpen } from "./live-socket.ts";
import { queryClient } from "./query-client.ts";

/** A topic is also the first part of its queries' keys. */
const TOPICS: Topic[] = ["notifications", "servers", "activity", "webhooks", "approvals", "executions"];
/** After loading a topic again, so that a burst of nudges leads to one more load. */
const REST_MS = 1000;

/** Loads the open queries again whenever their topic changes, until the returned function is called. */
export function followLiveUpdates(organizationId: string): () => void {
  const refreshers = new Map<string, () => void>(TOPICS.map((topic) => [topic, refresherOf(topic)]));
  const origin = location.origin.replace(/^http/, "ws");
  return keepSocketOpen(`${origin}/api/live?${new URLSearchParams({ organization: organizationId })}`, {
    onMessage: (topic) => refreshers.get(topic)?.(),
    onGap(): void {
      for (const refresh of refreshers.values()) refresh();
    },
  });
}

function refresherOf(topic: Topic): () => void {
  let isWanted = false;
  let isBusy = false;
  return async () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    while (isWanted) {
      // A load that is under way may have been answered before the change, so another follows it.
      isWanted = queryClient.isFetching({ queryKey: [topic] }) > 0;
      // A hidden tab loads what is stale when it is shown again.
      const refetchType = document.hidden ? "none" : "active";
      await queryClient.invalidateQueries({ queryKey: [topic], refetchType }, { cancelRefetch: false });
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
    isBusy = false;
  };
}
