// `npm run bench`. docs/performance.md describes the method.
import { parseArgs } from "node:util";
import { z } from "zod";
import { measureCalls } from "./calls.ts";
import { measureColdStart } from "./cold-start.ts";
import { PACE_OPTIONS, Pace } from "./compare.ts";
import { measureListing } from "./listing.ts";
import { measureLog } from "./log.ts";
import { measureLongResults } from "./long-result.ts";
import { measureManyServers } from "./many-servers.ts";
import { measureMemory } from "./memory.ts";
import { measureOAuth } from "./oauth.ts";
import { measureProfile } from "./profile.ts";
import { printMachine, printVerdicts, type Verdict } from "./report.ts";
import { measureScale } from "./scale.ts";
import { measureStdio } from "./stdio.ts";
import { measureSweep } from "./sweep.ts";

const PARTS: Record<string, (pace: Pace) => Promise<Verdict[]>> = {
  calls: measureCalls,
  oauth: measureOAuth,
  stdio: measureStdio,
  list: measureListing,
  servers: measureManyServers,
  long: measureLongResults,
  memory: measureMemory,
  log: measureLog,
  sweep: measureSweep,
  scale: measureScale,
  cold: measureColdStart,
  profile: measureProfile,
};

/** The first two would add three minutes, mostly of waiting, and the last needs `perf`. */
const ONLY_WHEN_NAMED = ["log", "sweep", "profile"];

const { only, ...pace } = Pace.extend({ only: z.array(z.enum(Object.keys(PARTS))).optional() }).parse(
  parseArgs({ options: { ...PACE_OPTIONS, only: { type: "string", multiple: true } } }).values,
);

printMachine();
const verdicts: Verdict[] = [];
for (const [part, measure] of Object.entries(PARTS)) {
  if (only?.includes(part) ?? !ONLY_WHEN_NAMED.includes(part)) verdicts.push(...(await measure(pace)));
}
printVerdicts(verdicts);
