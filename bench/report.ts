import { availableParallelism, cpus } from "node:os";

export type Verdict = [claim: string, met: boolean];

export function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printMachine(): void {
  console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
}

export function printVerdicts(verdicts: Verdict[]): void {
  console.log();
  for (const [claim, met] of verdicts) console.log(`${claim}: ${met ? "met" : "MISSED"}`);
}
