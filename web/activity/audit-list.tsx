import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { AuditEvent } from "../../workers/activity/schemas.ts";
import { timeFormats } from "../lib/format.ts";
import { Rows } from "../ui/rows.tsx";
import { type Phrase, phrasesOf } from "./audit-sentences.ts";
import { from } from "./search.ts";

function Part({ phrase: { kind, text }, targetId }: { phrase: Phrase; targetId: string }): ReactNode {
  if (kind === "words") return text;
  if (kind === "field") return <code className="font-mono">{text}</code>;
  // Isolated, so that a name's direction marks cannot reorder the sentence around it.
  const name = <bdi className="font-medium">{text}</bdi>;
  if (kind === "actor") return name;
  return (
    <Link
      from={from}
      search={{ tab: "changes", target: targetId }}
      title="Show its history"
      className="underline decoration-muted/50 underline-offset-2 hover:decoration-current"
    >
      {name}
    </Link>
  );
}

function EventRow({ event }: { event: AuditEvent }): ReactNode {
  return (
    <li className="flex justify-between gap-x-6 gap-y-1 px-4 py-2.5 max-lg:flex-col">
      <p className="wrap-anywhere min-w-0">
        {phrasesOf(event).map((phrase, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: an event's sentence never changes
          <Part key={index} phrase={phrase} targetId={event.targetId} />
        ))}
        {event.keyName !== null && (
          <span className="text-muted">
            , with the key <bdi>{event.keyName}</bdi>
          </span>
        )}
      </p>
      <time
        dateTime={event.at}
        title={new Date(event.at).toLocaleString()}
        className="shrink-0 text-muted tabular-nums max-lg:text-xs"
      >
        {timeFormats.dayAndSecond.format(new Date(event.at))}
      </time>
    </li>
  );
}

export function AuditList({ events }: { events: AuditEvent[] }): ReactNode {
  return (
    <Rows label="Changes" items={events}>
      {(event) => <EventRow key={event.id} event={event} />}
    </Rows>
  );
}
