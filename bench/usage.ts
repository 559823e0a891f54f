// What a gateway's processes use. It reads /proc, so it needs Linux.
import { readdirSync } from "node:fs";
import { readProc, statOf } from "../tests/support/process-list.ts";

/** Resident bytes. A page that several processes share is split between them (PSS), so a sum counts it once. */
export function memoryOf(pids: number[]): number {
  const kibibytes = (pid: number): number => Number(/^Pss:\s+(\d+)/m.exec(readProc(`${pid}/smaps_rollup`))?.[1] ?? 0);
  return pids.reduce((sum, pid) => sum + kibibytes(pid) * 1024, 0);
}

/** In microseconds, since each process began, and exact to a hundredth of a second for each. */
export function cpuOf(pids: number[]): number {
  const userAndSystemTicks = pids.flatMap((pid) => statOf(pid).fields.slice(11, 13));
  return userAndSystemTicks.reduce((sum, ticks) => sum + Number(ticks) * 10_000, 0);
}

/** The same to the microsecond, but of running threads only. workerd keeps its threads. */
export function exactCpuOf(pids: number[]): number {
  const threads = pids.flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((thread) => `${pid}/task/${thread}`));
  return threads.reduce((sum, thread) => sum + Number(readProc(`${thread}/schedstat`).split(" ")[0]) / 1000, 0);
}
