import type { ReactNode } from "react";
import { count, duration, timeFormats, timeSpan } from "../lib/format.ts";
import { BarChart, LineChart } from "../ui/chart/charts.tsx";
import { type Fill, Legend } from "../ui/chart/legend.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { last24Hours, last30Days, type Period } from "./periods.ts";
import type { Health } from "./queries.ts";

const views = [
  { id: "checks", label: "Latest checks", short: "Latest" },
  { id: "24h", label: "24 hours", short: "24 h" },
  { id: "30d", label: "30 days", short: "30 d" },
] as const;

function summarize(subject: string, values: (number | null)[]): string {
  const known = values.filter((value) => value !== null);
  if (known.length === 0) return `${subject}: not measured`;
  return `${subject}: from ${duration(Math.min(...known))} to ${duration(Math.max(...known))}`;
}

function describeCheck({ isUp, durationMs }: Health["checks"][number]): string {
  if (!isUp) return "Failed";
  return durationMs === null ? "Up: a recent call made a check needless" : `Passed in ${duration(durationMs)}`;
}

/** A check that was saved, or passed in no time, still gets a sliver: a gap would look like lost data. */
function barOf({ isUp, durationMs }: Health["checks"][number]): { fill: Fill; value: number }[] {
  if (durationMs !== null) return [{ fill: "plain", value: Math.max(durationMs, 0.1) }];
  return isUp ? [{ fill: "good", value: 0.1 }] : [];
}

/** Bars, since checks come at uneven times and a line between two would claim to know the rest. */
function LatestChecks({ checks }: Pick<Health, "checks">): ReactNode {
  const slots = checks.map((check) => ({
    title: timeFormats.dayAndSecond.format(new Date(check.at)),
    tick: timeFormats.second.format(new Date(check.at)),
    details: [describeCheck(check)],
    isOutage: !check.isUp,
    parts: barOf(check),
  }));
  const summary = summarize(
    `Latency of the latest ${count(checks.length, "check")}`,
    checks.map(({ durationMs }) => durationMs),
  );
  return (
    <>
      <BarChart label="Latency by check" summary={summary} slots={slots} format={duration} />
      <Legend words={{ plain: "Time that a check took", good: "Answered a call instead", outage: "Failed" }} />
    </>
  );
}

function describePeriod({ averageMs, slowestMs, upSeconds, downSeconds }: Period): string[] {
  const down = downSeconds > 0 ? [`Down for ${timeSpan(downSeconds)}`] : [];
  if (averageMs !== null) return [`Average ${duration(averageMs)}`, `Slowest ${duration(slowestMs ?? 0)}`, ...down];
  if (upSeconds > 0) return ["Up: calls made checks needless", ...down];
  return down.length > 0 ? down : ["Not checked"];
}

function Averages({ hours, unit }: Pick<Health, "hours"> & { unit: "hour" | "day" }): ReactNode {
  const { day, minute, dayAndMinute } = timeFormats;
  const [periodsOf, title, tick] = unit === "day" ? [last30Days, day, day] : [last24Hours, dayAndMinute, minute];
  const slots = periodsOf(hours, new Date()).map((period) => ({
    title: title.format(period.start),
    tick: tick.format(period.start),
    details: describePeriod(period),
    isOutage: period.downSeconds > 0,
    value: period.averageMs,
  }));
  const summary = summarize(
    `Average latency in each of the last ${count(slots.length, unit)}`,
    slots.map(({ value }) => value),
  );
  return (
    <>
      <LineChart label={`Latency by ${unit}`} summary={summary} slots={slots} format={duration} />
      <Legend words={{ plain: `Average of the ${unit}'s checks`, outage: "Had an outage" }} />
    </>
  );
}

type Props = { health: Health; view: string | undefined; onView(view: string): void };

export function Latency({ health: { checks, hours }, view: asked, onView }: Props): ReactNode {
  // A server's first hours would be a dot or two on the longer scales.
  const view = views.find(({ id }) => id === asked)?.id ?? (hours.length > 48 ? "30d" : "checks");
  return (
    <section aria-label="Latency" className="panel p-4">
      <Tabs
        label="Range"
        heading={<h2 className="font-semibold text-md">Latency</h2>}
        tabs={views}
        value={view}
        onChange={onView}
      >
        {view === "checks" ? (
          <LatestChecks checks={checks} />
        ) : (
          <Averages hours={hours} unit={view === "30d" ? "day" : "hour"} />
        )}
      </Tabs>
    </section>
  );
}
