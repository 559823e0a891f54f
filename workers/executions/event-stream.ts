import { Readable } from "node:stream";
import { limits, MEBIBYTE } from "../platform/limits.ts";
import type { Entry, Journal } from "./journal.ts";
import type { ExecutionEvent } from "./schemas.ts";

export type EventPage = { events: ExecutionEvent[]; isLast: boolean };

/** A page ends with the event that passes it. */
const PAGE_CHARACTERS = MEBIBYTE;
const HEARTBEAT_MS = 20_000;

export function eventPage(journal: Journal, cursor: number): EventPage {
  const events: ExecutionEvent[] = [];
  let room = PAGE_CHARACTERS;
  for (const entry of journal.after(cursor)) {
    if (entry.type === "history") continue;
    if (room <= 0) return { events, isLast: false };
    events.push(forViewers(entry));
    room -= JSON.stringify(entry).length;
  }
  return { events, isLast: true };
}

/** Server-sent events, each with its `seq` as its id. 204 tells an EventSource that there will be no more. */
export function streamEvents(journal: Journal, from: number): Response {
  if (journal.hasEnded && eventPage(journal, from).events.length === 0) return new Response(null, { status: 204 });
  const text = Readable.toWeb(Readable.from(frames(journal, from), { objectMode: false })) as unknown as ReadableStream;
  return new Response(text, { headers: { "content-type": "text/event-stream", "x-accel-buffering": "no" } });
}

async function* frames(journal: Journal, from: number): AsyncGenerator<string> {
  const until = Date.now() + limits.eventStreamSeconds * 1000;
  let cursor = from;
  yield "retry: 1000\n\n";
  while (Date.now() < until) {
    const { events } = eventPage(journal, cursor);
    cursor = events.at(-1)?.seq ?? cursor;
    if (events.length > 0) yield events.map((event) => `id: ${event.seq}\ndata: ${JSON.stringify(event)}\n\n`).join("");
    else if (journal.hasEnded) return;
    else if (!(await journal.changes(HEARTBEAT_MS))) yield ":\n\n";
  }
}

function forViewers(entry: Exclude<Entry, { type: "history" }>): ExecutionEvent {
  if (entry.type !== "turn.finished") return entry;
  return { ...entry, parts: entry.parts.map((part) => ({ ...part, providerData: undefined })) };
}
