// What a gateway's processes use. It reads /proc, so it needs Linux.
import { readdirSync, readFileSync } from "node:fs";

/** Empty for a process that has ended meanwhile. */
function read(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** The parent, and the user and system time in hundredths of a second. The name before them may hold anything. */
function statOf(pid: number): { parent: number; ticks: number } {
  const stat = read(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { parent: Number(fields[1]), ticks: Number(fields[11] ?? 0) + Number(fields[12] ?? 0) };
}

/** The process and all that descend from it. */
export function treeOf(root: number): number[] {
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  const children = Map.groupBy(pids, (pid) => statOf(pid).parent);
  const below = (pid: number): number[] => [pid, ...(children.get(pid) ?? []).flatMap(below)];
  return below(root);
}

/** The workerd processes of a tree. */
export function workerdsOf(root: number): number[] {
  return treeOf(root).filter((pid) => read(`${pid}/comm`).startsWith("workerd"));
}

/** Resident bytes. A page that several processes share is split between them (PSS), so a sum counts it once. */
export function memoryOf(pids: number[]): number {
  const kibibytes = (pid: number): number => Number(/^Pss:\s+(\d+)/m.exec(read(`${pid}/smaps_rollup`))?.[1] ?? 0);
  return pids.reduce((sum, pid) => sum + kibibytes(pid) * 1024, 0);
}

/** In microseconds, since each process began, and exact to a hundredth of a second for each. */
export function cpuOf(pids: number[]): number {
  return pids.reduce((sum, pid) => sum + statOf(pid).ticks * 10_000, 0);
}

/** The same to the microsecond, but of running threads only. workerd keeps its threads. */
export function exactCpuOf(pids: number[]): number {
  const threads = pids.flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((thread) => `${pid}/task/${thread}`));
  return threads.reduce((sum, thread) => sum + Number(read(`${thread}/schedstat`).split(" ")[0]) / 1000, 0);
}
