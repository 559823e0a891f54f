import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { duration, timeFormats } from "../lib/format.ts";
import { Badge, Status } from "../ui/badge.tsx";
import { Rows } from "../ui/rows.tsx";
import { outcomes, subjectOf, wayOf } from "./labels.ts";
import type { Call } from "./queries.ts";
import { from } from "./search.ts";

const grid = "grid gap-x-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)_7rem_4.5rem_8rem]";

export function CallOutcome({ call }: { call: Call }): ReactNode {
  const { tone, label } = outcomes[call.outcome];
  return <Status tone={tone}>{label}</Status>;
}

function CallRow({ call }: { call: Call }): ReactNode {
  return (
    <li>
      <Link
        from={from}
        search={(old) => ({ ...old, call: call.id })}
        resetScroll={false}
        className={`${grid} items-center gap-y-1 px-4 py-2 -outline-offset-2 hover:bg-sunken max-lg:grid-cols-[minmax(0,1fr)_auto]`}
      >
        <div className="min-w-0">
          <p className="flex items-center gap-2">
            <span className={`truncate font-medium ${call.toolName ? "font-mono" : ""}`}>{subjectOf(call)}</span>
            {call.method === "prompts/get" && <Badge>Prompt</Badge>}
          </p>
          <p className="truncate text-muted text-xs/4.5">{call.serverName ?? "No server"}</p>
        </div>
        <div className="min-w-0 max-lg:row-start-2">
          <p className="truncate max-lg:text-muted max-lg:text-xs">
            {call.memberName}
            {call.agentName && `, as ${call.agentName}`}
          </p>
          <p className="truncate text-muted text-xs/4.5 max-lg:hidden">{wayOf(call)}</p>
        </div>
        <p className="max-lg:self-start max-lg:text-right">
          <CallOutcome call={call} />
        </p>
        <p className="text-muted tabular-nums max-lg:hidden">{duration(call.durationMs)}</p>
        <time dateTime={call.at} className="text-muted tabular-nums max-lg:text-right max-lg:text-xs">
          {timeFormats.dayAndSecond.format(new Date(call.at))}
        </time>
      </Link>
    </li>
  );
}

export function CallList({ calls }: { calls: Call[] }): ReactNode {
  return (
    <Rows label="Calls" items={calls} columns={{ grid, titles: ["Tool", "Caller", "Outcome", "Duration", "Time"] }}>
      {(call) => <CallRow key={call.id} call={call} />}
    </Rows>
  );
}
