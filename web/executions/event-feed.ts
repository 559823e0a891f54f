import { EventSourceParserStream } from "eventsource-parser/stream";
import { dropsDeltas } from "../../workers/executions/deltas.ts";
import type { ExecutionEvent } from "../../workers/executions/schemas.ts";
import { unwrap } from "../api/client.ts";
import { hasStatus } from "../api/errors.ts";
import { readPage } from "../api/paging.ts";
import { executionApi, refreshExecution } from "./queries.ts";

export type Feed = {
  events: ExecutionEvent[];
  isLoading: boolean;
  /** The last attempt's. Unless it is a refusal, another follows by itself. */
  error?: Error;
};

const RETRY_MS = { first: 500, longest: 15_000 };
/** So that a burst of events loads the execution again once. */
const REFRESH_MS = 100;

/** As in the journal, deltas last until their turn ends. Neighbours of one kind become one. */
function withEvents(earlier: ExecutionEvent[], added: ExecutionEvent[]): ExecutionEvent[] {
  let events = [...earlier];
  for (const event of added) {
    const last = events.at(-1);
    if (dropsDeltas(event)) events = events.filter(({ type }) => type !== "delta");
    if (event.type === "delta" && last?.type === "delta" && last.kind === event.kind) {
      events[events.length - 1] = { ...last, text: last.text + event.text };
    } else events.push(event);
  }
  return events;
}

/** One execution's events, for all that show them. It has a connection only while it is live, watched and visible. */
export class EventFeed {
  readonly #id: string;
  readonly #listeners = new Set<() => void>();
  #feed: Feed = { events: [], isLoading: true };
  #seq = 0;
  #refresh: ReturnType<typeof setTimeout> | undefined;
  #following: AbortController | undefined;

  constructor(id: string) {
    this.#id = id;
  }

  readonly read = (): Feed => this.#feed;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    this.#adjust();
    return () => {
      this.#listeners.delete(listener);
      this.#adjust();
    };
  };

  get isWatched(): boolean {
    return this.#listeners.size > 0;
  }

  get #hasEnded(): boolean {
    return this.#feed.events.at(-1)?.type === "ended";
  }

  readonly #adjust = (): void => {
    if (this.isWatched) document.addEventListener("visibilitychange", this.#adjust);
    else document.removeEventListener("visibilitychange", this.#adjust);
    if (!this.isWatched || document.hidden) {
      this.#following?.abort();
      this.#following = undefined;
    } else if (this.#following === undefined) {
      this.#following = new AbortController();
      void this.#follow(this.#following.signal);
    }
  };

  async #follow(signal: AbortSignal): Promise<void> {
    let failures = 0;
    while (!signal.aborted && !this.#hasEnded) {
      try {
        await this.#catchUp(signal);
        failures = 0;
        if (!this.#hasEnded) await this.#stream(signal);
      } catch (error) {
        if (signal.aborted) return;
        const isRefusal = hasStatus(error, 401, 403, 404);
        // A stream that breaks once, as at a deploy, is not worth a notice.
        if (isRefusal || failures++ > 0) this.#publish({ ...this.#feed, isLoading: false, error: error as Error });
        if (isRefusal) return;
      }
      await new Promise((resolve) => setTimeout(resolve, Math.min(RETRY_MS.first * 2 ** failures, RETRY_MS.longest)));
    }
  }

  async #catchUp(signal: AbortSignal): Promise<void> {
    for (let hasMore = true; hasMore; ) {
      const { items, cursor } = await readPage(executionApi.traces.$get(this.#rest, { init: { signal } }));
      this.#add(items);
      hasMore = cursor !== undefined;
    }
  }

  /** With `fetch`, since an EventSource could not name the organization, which goes in a header. */
  async #stream(signal: AbortSignal): Promise<void> {
    const response: Response = await executionApi.stream.$get(this.#rest, { init: { signal } });
    if (!response.ok) await unwrap(Promise.resolve(response));
    const messages = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
    const reader = messages?.getReader();
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      this.#add([JSON.parse(next.value.data)]);
    }
  }

  get #rest(): { param: { id: string }; query: { cursor: number } } {
    return { param: { id: this.#id }, query: { cursor: this.#seq } };
  }

  #add(given: ExecutionEvent[]): void {
    const added = given.filter(({ seq }) => seq > this.#seq);
    this.#seq = added.at(-1)?.seq ?? this.#seq;
    this.#publish({ events: withEvents(this.#feed.events, added), isLoading: false });
    if (added.every(({ type }) => type === "delta")) return;
    this.#refresh ??= setTimeout(() => {
      this.#refresh = undefined;
      void refreshExecution(this.#id);
    }, REFRESH_MS);
  }

  #publish(feed: Feed): void {
    this.#feed = feed;
    for (const listener of this.#listeners) listener();
  }
}
