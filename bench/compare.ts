import { z } from "zod";
import { interleave, type Measurement, median, type Workload } from "./load.ts";
import { printRow } from "./report.ts";

export const PACE_OPTIONS = { rounds: { type: "string" }, seconds: { type: "string" } } as const;
export const Pace = z.object({
  rounds: z.coerce.number().int().positive().default(7),
  seconds: z.coerce.number().positive().default(1),
});
export type Pace = z.infer<typeof Pace>;

/** Each round is compared with the baseline's own figure of that round. */
export function ratios(series: Measurement[], baseline: Measurement[], figure: keyof Measurement): number[] {
  return series.map((measurement, round) => measurement[figure] / (baseline[round]?.[figure] ?? Number.NaN));
}

export function summary(values: number[]): string {
  return `${median(values).toFixed(2)} (${Math.min(...values).toFixed(2)} to ${Math.max(...values).toFixed(2)})`;
}

export function medianOf(series: Measurement[], figure: keyof Measurement): number {
  return median(series.map((measurement) => measurement[figure]));
}

/** What one `request` takes, in warm calls. */
export async function costInCalls(
  { rounds, seconds }: Pace,
  call: Workload,
  label: string,
  request: Workload,
): Promise<number> {
  console.log("\nOne request at a time\n");
  const [called = [], requested = []] = await interleave([call, request], {
    connections: 1,
    rounds,
    seconds: seconds / 2,
  });
  const relative = ratios(requested, called, "medianMs");
  printRow("Request", "Median ms", "In warm calls");
  printRow("---", "--:", "--:");
  printRow("A warm call", medianOf(called, "medianMs").toFixed(2), "1");
  printRow(label, medianOf(requested, "medianMs").toFixed(2), summary(relative));
  return median(relative);
}
