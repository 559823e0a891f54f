import { setTimeout as sleep } from "node:timers/promises";
import type { Inspector } from "../../tests/support/inspector.ts";
import { exactCpuOf } from "../usage.ts";

/** Of one operation. `bytes` is all that it allocated in the Worker's heap, so what was there before does not count. */
export type Cost = { cpuMs: number; bytes: number };

export type Meter = { inspector: Inspector; workerds: number[] };

type SampledCall = { selfSize: number; children: SampledCall[] };

const SAMPLING = {
  samplingInterval: 16 * 1024,
  includeObjectsCollectedByMajorGC: true,
  includeObjectsCollectedByMinorGC: true,
};
const QUIET = { forMs: 100, mostMicroseconds: 1000 };

function bytesUnder({ selfSize, children }: SampledCall): number {
  return children.reduce((sum, child) => sum + bytesUnder(child), selfSize);
}

/** Once work in the background has ended. */
export async function settledCpuOf(pids: number[]): Promise<number> {
  for (;;) {
    const before = exactCpuOf(pids);
    await sleep(QUIET.forMs);
    const after = exactCpuOf(pids);
    if (after - before < QUIET.mostMicroseconds) return after;
  }
}

/** The CPU time is all of workerd's, so it takes in D1 and the Durable Objects. */
export async function costOf({ inspector, workerds }: Meter, work: () => Promise<unknown>, times = 1): Promise<Cost> {
  await inspector.ask("HeapProfiler.startSampling", SAMPLING);
  const before = await settledCpuOf(workerds);
  for (let time = 0; time < times; time++) await work();
  const microseconds = (await settledCpuOf(workerds)) - before;
  const { profile } = await inspector.ask("HeapProfiler.stopSampling");
  return { cpuMs: microseconds / 1000 / times, bytes: bytesUnder(profile.head) / times };
}
