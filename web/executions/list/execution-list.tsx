import { Bot, CornerDownRight, MessageSquare, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { RelativeTime } from "../../ui/relative-time.tsx";
import { Rows } from "../../ui/rows.tsx";
import { ExecutionLink } from "../execution-link.tsx";
import { dollars, elapsed, nameOf, tokensOf } from "../labels.ts";
import type { ExecutionSummary } from "../queries.ts";
import { StatusBadge } from "../status-badge.tsx";

const grid = "grid gap-x-4 lg:grid-cols-[minmax(0,1fr)_6rem_4rem_4.5rem_6.5rem]";
const titles = ["Execution", "Status", "Cost", "Duration", "Started"];

function Row({ execution }: { execution: ExecutionSummary }): ReactNode {
  const { id, kind, status, title, isOwn, memberName, chatId, parentExecutionId, cost, durationMs } = execution;
  const Icon = parentExecutionId ? CornerDownRight : kind === "workflow" ? Workflow : chatId ? MessageSquare : Bot;
  return (
    <li>
      <ExecutionLink
        id={id}
        className={`${grid} min-h-13 items-center px-4 py-2 -outline-offset-2 hover:bg-sunken max-lg:grid-cols-[minmax(0,1fr)_auto]`}
      >
        <div className="flex min-w-0 items-center gap-3 max-lg:row-span-2">
          <Icon className="text-muted max-sm:hidden" />
          <div className="min-w-0">
            <p className="line-clamp-2 font-medium">
              {isOwn ? title || nameOf(execution) : `Started by ${memberName}`}
            </p>
            <p className="truncate text-muted text-xs/4.5">
              {nameOf(execution)} · {tokensOf(execution)}
              <span className="lg:hidden">{cost.estimated !== null && ` · ${dollars(cost.estimated)}`}</span>
            </p>
          </div>
        </div>
        <p className="flex max-lg:justify-end">
          <StatusBadge status={status} />
        </p>
        <p className="text-muted tabular-nums max-lg:hidden">{dollars(cost.estimated)}</p>
        <p className="text-muted tabular-nums max-lg:hidden">{durationMs !== null && elapsed(durationMs)}</p>
        <p className="text-muted max-lg:text-right max-lg:text-xs/4.5">
          <RelativeTime value={execution.startedAt} />
        </p>
      </ExecutionLink>
    </li>
  );
}

export function ExecutionList({ label, executions }: { label: string; executions: ExecutionSummary[] }): ReactNode {
  return (
    <Rows label={label} items={executions} columns={{ grid, titles }}>
      {(execution) => <Row key={execution.id} execution={execution} />}
    </Rows>
  );
}
