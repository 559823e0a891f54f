// `npm run bench`. docs/performance.md describes the method.
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { z } from "zod";
import { measureCalls } from "./calls.ts";
import { measureLog } from "./log.ts";
import type { Verdict } from "./report.ts";
import { measureSweep } from "./sweep.ts";

const PARTS = ["calls", "log", "sweep"] as const;

const text = { type: "string" } as const;
const { only, ...pace } = z
  .object({
    rounds: z.coerce.number().int().positive().default(9),
    seconds: z.coerce.number().positive().default(1),
    only: z.enum(PARTS).optional(),
  })
  .parse(parseArgs({ options: { rounds: text, seconds: text, only: text } }).values);

const measures: Record<(typeof PARTS)[number], () => Promise<Verdict[]>> = {
  calls: () => measureCalls(pace),
  log: measureLog,
  sweep: measureSweep,
};

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
const verdicts: Verdict[] = [];
for (const part of only ? [only] : PARTS) verdicts.push(...(await measures[part]()));
console.log();
for (const [claim, met] of verdicts) console.log(`${claim}: ${met ? "met" : "MISSED"}`);
