// Several ways to the same answer, measured side by side and printed as one table.
import { MEBIBYTE } from "../workers/platform/limits.ts";
import { medianOf, type Pace, ratios, summary } from "./compare.ts";
import { interleave, type Measurement, median, type Workload } from "./load.ts";
import { printRow, type Verdict, whole } from "./report.ts";
import { memoryOf } from "./usage.ts";

export const CONNECTIONS = 16;

/** A peer that could not be started has no workload. */
export type Path = { label: string; workload: Workload | undefined };

/** One measurement a round, or none at all. */
export type Results = Map<Path, Measurement[]>;

/** The first path is the baseline of the table's ratios. */
export async function comparePaths(
  title: string,
  paths: Path[],
  pace: Pace,
  connections = CONNECTIONS,
): Promise<Results> {
  const started = paths.filter((path): path is Path & { workload: Workload } => path.workload !== undefined);
  const workloads = started.map(({ workload }) => workload);
  const all = await interleave(workloads, { connections, ...pace });
  const results: Results = new Map(started.map((path, index) => [path, all[index] ?? []]));

  console.log(`\n${title}: medians of ${pace.rounds} rounds of ${pace.seconds} s, ${connections} at a time\n`);
  printRow("Path", "Per second", "p50 ms", "p99 ms", "CPU µs each", "Memory MiB", "Rate against the first");
  printRow("---", ...Array(6).fill("--:"));
  for (const path of paths) {
    const series = results.get(path) ?? [];
    const pids = path.workload?.pids?.();
    if (series.length === 0) printRow(path.label, "Not measured", ...Array(5).fill(""));
    else {
      printRow(
        path.label,
        whole(medianOf(series, "perSecond")),
        medianOf(series, "medianMs").toFixed(2),
        medianOf(series, "p99Ms").toFixed(2),
        pids ? whole(medianOf(series, "cpuMicroseconds")) : "",
        pids ? whole(memoryOf(pids) / MEBIBYTE) : "",
        summary(ratios(series, all[0] ?? [], "perSecond")),
      );
    }
  }
  return results;
}

/** How many times as fast as `other` the slowest of `ours` is, round by round. NaN if one was not measured. */
function speedAgainst(results: Results, ours: Path[], other: Path, figure: "perSecond" | "medianMs"): number {
  const speeds = ours.map((path) => {
    const ratio = median(ratios(results.get(path) ?? [], results.get(other) ?? [], figure));
    return figure === "perSecond" ? ratio : 1 / ratio;
  });
  return Math.min(...speeds);
}

/** What was not measured is never beaten. */
export function judge(
  results: Results,
  claim: string,
  ours: Path[],
  other: Path,
  target: number,
  figure: "perSecond" | "medianMs" = "perSecond",
): Verdict {
  const speed = speedAgainst(results, ours, other, figure);
  const subject = `${claim}, against "${other.label}"`;
  if (Number.isNaN(speed)) return [subject, undefined];
  return [`${subject}: ${speed.toFixed(2)} times as fast, target at least ${target}`, speed >= target];
}
