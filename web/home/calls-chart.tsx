import type { ReactNode } from "react";
import { compactNumber, count, duration, percent, timeFormats } from "../lib/format.ts";
import { BarChart } from "../ui/chart/charts.tsx";
import { Legend } from "../ui/chart/legend.tsx";
import type { Summary } from "./queries.ts";

function Figure({ label, value, note }: { label: string; value: string; note?: string }): ReactNode {
  return (
    <div>
      <dt className="text-muted text-xs">{label}</dt>
      <dd className="font-semibold text-xl tabular-nums">
        {value} {note && <span className="font-normal text-muted text-xs">{note}</span>}
      </dd>
    </div>
  );
}

function describe({ calls, errors, denied }: Omit<Summary["buckets"][number], "at">): string[] {
  return [count(calls, "call"), count(errors, "error"), `${denied.toLocaleString("en")} denied`];
}

export function CallsChart({ summary: { range, totals, buckets, bucketSeconds } }: { summary: Summary }): ReactNode {
  const slots = buckets.map(({ at, ...counts }) => {
    const start = new Date(at);
    return {
      title: timeFormats.dayAndMinute.formatRange(start, start.getTime() + bucketSeconds * 1000),
      tick: timeFormats[range === "24h" ? "minute" : "day"].format(start),
      details: describe(counts),
      parts: [
        { fill: "bad" as const, value: counts.errors },
        { fill: "warn" as const, value: counts.denied },
        { fill: "plain" as const, value: counts.calls - counts.errors - counts.denied },
      ],
    };
  });
  return (
    <section aria-label="Calls and errors" className="panel flex flex-col gap-4 p-4">
      <dl className="grid grid-cols-2 gap-4 lg:grid-cols-4">
        <Figure label="Calls" value={totals.calls.toLocaleString("en")} />
        <Figure
          label="Errors"
          value={totals.errors.toLocaleString("en")}
          note={totals.errors > 0 ? `${percent(totals.errors / totals.calls)} of calls` : undefined}
        />
        <Figure label="Denied" value={totals.denied.toLocaleString("en")} />
        <Figure label="Average time" value={totals.averageMs === null ? "None" : duration(totals.averageMs)} />
      </dl>
      <BarChart
        label="Calls over time"
        summary={`Calls over time: ${describe(totals).join(", ")}`}
        slots={slots}
        format={compactNumber}
      />
      <Legend words={{ bad: "Errors", warn: "Denied", plain: "Other calls" }} />
    </section>
  );
}
