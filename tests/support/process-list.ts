// The machine's processes. It reads /proc, so it needs Linux.
import { readdirSync, readFileSync } from "node:fs";

export type Listed = { pid: number; parent: number; group: number; isZombie: boolean; name: string; command: string };

/** Empty for a process that has ended meanwhile. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** `fields` are those that follow the name, which may hold anything. */
export function statOf(pid: number): { name: string; fields: string[] } {
  const stat = readProc(`${pid}/stat`);
  const end = stat.lastIndexOf(")");
  return { name: stat.slice(stat.indexOf("(") + 1, end), fields: stat.slice(end + 2).split(" ") };
}

export function processes(): Listed[] {
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  return pids.flatMap((pid) => {
    const { name, fields } = statOf(pid);
    const [state, parent, group] = fields;
    if (!state) return [];
    const command = readProc(`${pid}/cmdline`).replaceAll("\0", " ").trim();
    return { pid, parent: Number(parent), group: Number(group), isZombie: state === "Z", name, command };
  });
}

/** Those whose command line has a word that the test made up. */
export function processesWith(word: string): Listed[] {
  return processes().filter(({ command }) => command.includes(word));
}

export function descendantsOf(root: number): Listed[] {
  const children = Map.groupBy(processes(), ({ parent }) => parent);
  const below = (pid: number): Listed[] => (children.get(pid) ?? []).flatMap((child) => [child, ...below(child.pid)]);
  return below(root);
}

/** The process and all that descend from it. */
export function treeOf(root: number): number[] {
  return [root, ...descendantsOf(root).map(({ pid }) => pid)];
}

/** The workerd processes of a tree. */
export function workerdsOf(root: number): number[] {
  return treeOf(root).filter((pid) => statOf(pid).name.startsWith("workerd"));
}
