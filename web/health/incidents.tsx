import { useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { timeFormats, timeSpan } from "../lib/format.ts";
import { failureOf } from "../servers/failures.ts";
import type { Server } from "../servers/queries.ts";
import { ServerLink } from "../servers/server-link.tsx";
import { Status, type Tone } from "../ui/badge.tsx";
import { ListSection } from "../ui/list-section.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Rows } from "../ui/rows.tsx";
import { type Incident, useHealth } from "./queries.ts";

const grid = "gap-x-4 lg:grid lg:grid-cols-[minmax(0,1fr)_8rem_7rem_8rem]";

const endings: Record<NonNullable<Incident["ending"]> | "open", { tone: Tone; label: string }> = {
  open: { tone: "bad", label: "Ongoing" },
  recovered: { tone: "good", label: "Recovered" },
  disabled: { tone: "neutral", label: "Switched off" },
};

function Began({ incident: { startedAt } }: { incident: Incident }): ReactNode {
  return <time dateTime={startedAt}>{timeFormats.dayAndMinute.format(new Date(startedAt))}</time>;
}

function IncidentRow({ server, incident }: { server: Server; incident: Incident }): ReactNode {
  const { startedAt, endedAt, ending, cause, code } = incident;
  const { tone, label } = endings[ending ?? "open"];
  const seconds = ((endedAt ? Date.parse(endedAt) : Date.now()) - Date.parse(startedAt)) / 1000;
  return (
    <li className={`${grid} flex flex-wrap items-start gap-y-1.5 px-4 py-2.5`}>
      <div className="min-w-0 max-lg:w-full">
        <p className="font-medium">{failureOf({ ...server, lastErrorCode: code }).title}</p>
        <p className="whitespace-pre-wrap text-muted text-xs/4.5">{cause}</p>
      </div>
      <p className="text-muted tabular-nums">
        <span className="sr-only">Began: </span>
        <Began incident={incident} />
      </p>
      <p className="text-muted tabular-nums">
        <span className="lg:sr-only">for </span>
        {timeSpan(seconds)}
      </p>
      <Status tone={tone}>{label}</Status>
    </li>
  );
}

export function Incidents({ server, incidents }: { server: Server; incidents: Incident[] }): ReactNode {
  return (
    <ListSection title="Incidents" description="One begins when a server that worked fails two checks in a row.">
      {incidents.length === 0 ? (
        <p className="panel bg-sunken px-4 py-6 text-center text-muted">No incidents in the last 30 days.</p>
      ) : (
        <Rows label="Incidents" items={incidents} columns={{ grid, titles: ["Cause", "Began", "Length", "Outcome"] }}>
          {(incident) => <IncidentRow key={incident.id} server={server} incident={incident} />}
        </Rows>
      )}
    </ListSection>
  );
}

/** Shows nothing without an open incident: a server that never worked has none. */
export function DownSince({ server }: { server: Server }): ReactNode {
  const open = useHealth(server.id).data?.incidents.find(({ endedAt }) => endedAt === null);
  const { tab } = useSearch({ strict: false });
  if (!open) return null;
  return (
    <p className="mt-1 text-muted">
      Down since <Began incident={open} /> (<RelativeTime value={open.startedAt} />
      ).{" "}
      {tab !== "health" && (
        <ServerLink id={server.id} tab="health">
          See its health
        </ServerLink>
      )}
    </p>
  );
}
