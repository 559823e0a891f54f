import type { Health } from "./queries.ts";

type Hour = Health["hours"][number];
export type Period = Omit<Hour, "at"> & { start: Date };

const HOUR_MS = 3_600_000;

/** An hour counts for the period in which it began. The last period has no end. */
function gather(hours: Hour[], starts: Date[]): Period[] {
  return starts.map((start, index) => {
    const end = starts[index + 1]?.getTime() ?? Infinity;
    const within = hours.filter(({ at }) => Date.parse(at) >= start.getTime() && Date.parse(at) < end);
    const sum = (pick: (hour: Hour) => number): number => within.reduce((total, hour) => total + pick(hour), 0);
    // A very first check stands for no time, and its latency must still count.
    const weigh = ({ averageMs, upSeconds }: Hour): number => (averageMs === null ? 0 : Math.max(upSeconds, 1));
    const isTimed = sum(weigh) > 0;
    return {
      start,
      upSeconds: sum(({ upSeconds }) => upSeconds),
      downSeconds: sum(({ downSeconds }) => downSeconds),
      averageMs: isTimed ? sum((hour) => (hour.averageMs ?? 0) * weigh(hour)) / sum(weigh) : null,
      slowestMs: isTimed ? Math.max(...within.map(({ slowestMs }) => slowestMs ?? 0)) : null,
    };
  });
}

/** The viewer's calendar days, some of which have 23 or 25 hours. */
export function last30Days(hours: Hour[], now: Date): Period[] {
  const midnight = (index: number): Date => new Date(now.getFullYear(), now.getMonth(), now.getDate() - 29 + index);
  return gather(
    hours,
    Array.from({ length: 30 }, (_, index) => midnight(index)),
  );
}

export function last24Hours(hours: Hour[], now: Date): Period[] {
  const current = Math.floor(now.getTime() / HOUR_MS);
  return gather(
    hours,
    Array.from({ length: 24 }, (_, index) => new Date((current - 23 + index) * HOUR_MS)),
  );
}
