export type Verdict = [claim: string, met: boolean];

export function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}
