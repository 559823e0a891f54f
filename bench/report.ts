import { availableParallelism, cpus } from "node:os";

/** `met` is undefined for what could not be measured. */
export type Verdict = [claim: string, met: boolean | undefined];

export function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function whole(figure: number): string {
  return Math.round(figure).toLocaleString("en");
}

export function printMachine(): void {
  console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
}

export function printVerdicts(verdicts: Verdict[]): void {
  console.log();
  for (const [claim, met] of verdicts)
    console.log(`${claim}: ${met === undefined ? "NOT MEASURED" : met ? "met" : "MISSED"}`);
}
