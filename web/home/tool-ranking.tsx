import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { count, duration } from "../lib/format.ts";
import type { Summary } from "./queries.ts";

type ToolUse = Summary["slowest"][number];
type Ranking = { title: string; size(use: ToolUse): number; figure(use: ToolUse): string; note(use: ToolUse): string };

const rankings: Record<"slowest" | "mostUsed", Ranking> = {
  slowest: {
    title: "Slowest tools",
    size: ({ averageMs }) => averageMs,
    figure: ({ averageMs }) => `${duration(averageMs)} on average`,
    note: ({ maxMs }) => `${duration(maxMs)} at most`,
  },
  mostUsed: {
    title: "Most used tools",
    size: ({ calls }) => calls,
    figure: ({ calls }) => count(calls, "call"),
    note: ({ errors }) => (errors > 0 ? count(errors, "error") : "No errors"),
  },
};

export function ToolRanking({ summary, by }: { summary: Summary; by: keyof typeof rankings }): ReactNode {
  const params = useOrganizationParams();
  const { title, size, figure, note } = rankings[by];
  const largest = Math.max(1, ...summary[by].map(size));
  return (
    <section aria-label={title} className="panel overflow-hidden">
      <h3 className="flex h-9 items-center border-b bg-sunken px-4 font-medium text-muted text-xs">{title}</h3>
      <ol className="divide-y">
        {summary[by].map((use) => (
          <li key={`${use.serverName} ${use.toolName}`}>
            <Link
              to="/o/$organizationId/activity"
              params={params}
              search={{ server: use.serverName, tool: use.toolName }}
              className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-4 px-4 py-2.5 -outline-offset-2 hover:bg-sunken"
            >
              <span className="truncate font-medium font-mono">{use.toolName}</span>
              <span className="text-right tabular-nums">{figure(use)}</span>
              <span className="truncate text-muted text-xs">{use.serverName}</span>
              <span className="text-right text-muted text-xs tabular-nums">{note(use)}</span>
              <span
                style={{ width: `${(size(use) / largest) * 100}%` }}
                className="col-span-2 mt-1.5 h-1 min-w-1 rounded-full bg-chart/60"
              />
            </Link>
          </li>
        ))}
      </ol>
    </section>
  );
}
