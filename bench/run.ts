// `npm run bench`. docs/performance.md describes the method.
import { parseArgs } from "node:util";
import { z } from "zod";
import { measureCalls } from "./calls.ts";
import { PACE_OPTIONS, Pace } from "./compare.ts";
import { measureLog } from "./log.ts";
import { printMachine, printVerdicts, type Verdict } from "./report.ts";
import { measureSweep } from "./sweep.ts";

const PARTS = ["calls", "log", "sweep"] as const;

const { only, ...pace } = Pace.extend({ only: z.enum(PARTS).optional() }).parse(
  parseArgs({ options: { ...PACE_OPTIONS, only: { type: "string" } } }).values,
);

const measures: Record<(typeof PARTS)[number], () => Promise<Verdict[]>> = {
  calls: () => measureCalls(pace),
  log: measureLog,
  sweep: measureSweep,
};

printMachine();
const verdicts: Verdict[] = [];
for (const part of only ? [only] : PARTS) verdicts.push(...(await measures[part]()));
printVerdicts(verdicts);
