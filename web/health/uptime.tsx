import type { ReactNode } from "react";
import { count, percent, timeFormats, timeSpan } from "../lib/format.ts";
import { Strip } from "../ui/chart/charts.tsx";
import { Legend } from "../ui/chart/legend.tsx";
import { last30Days, type Period } from "./periods.ts";
import type { Health } from "./queries.ts";

const words = { good: "Up", warn: "Down under an hour", bad: "Down", neutral: "Not checked" };

function stateOf({ upSeconds, downSeconds, averageMs }: Period): keyof typeof words {
  if (downSeconds > 0) return downSeconds < 3600 && upSeconds > 0 ? "warn" : "bad";
  return upSeconds > 0 || averageMs !== null ? "good" : "neutral";
}

function detailsOf(day: Period): string[] {
  const { upSeconds, downSeconds } = day;
  if (downSeconds === 0) return [words[stateOf(day)]];
  return [`Down for ${timeSpan(downSeconds)}`, `${percent(upSeconds / (upSeconds + downSeconds))} uptime`];
}

export function Uptime({ health, note }: { health: Health; note: string }): ReactNode {
  const days = last30Days(health.hours, new Date());
  const slots = days.map((day, index) => {
    const title = index === days.length - 1 ? "Today" : timeFormats.day.format(day.start);
    return { title, tick: title, details: detailsOf(day), fill: stateOf(day) };
  });
  const daysThatAre = (...states: string[]): string =>
    count(slots.filter(({ fill }) => states.includes(fill)).length, "day");

  return (
    <section aria-label="Uptime" className="panel flex flex-col gap-3 p-4">
      <div className="flex items-baseline justify-between gap-4">
        <h2 className="font-semibold text-md">Uptime</h2>
        {health.uptime !== null && (
          <p className="text-right text-muted">
            <span className="mr-1 font-semibold text-ink text-xl tabular-nums">{percent(health.uptime)}</span> of the
            checked time
          </p>
        )}
      </div>
      <Strip
        label="Uptime by day"
        summary={`The last 30 days: ${daysThatAre("good")} up, ${daysThatAre("warn", "bad")} with an outage, ${daysThatAre("neutral")} not checked`}
        slots={slots}
      />
      <div className="flex flex-wrap justify-between gap-x-6 gap-y-2">
        <Legend words={words} />
        <p className="text-muted text-xs">{note}</p>
      </div>
    </section>
  );
}
