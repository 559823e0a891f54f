import { type SpawnSyncReturns, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { root } from "../../cli/launcher/paths.ts";

export type Started = {
  pid: number;
  /** Both output streams so far. */
  output(): string;
  /** Resolves once the output matches, and rejects if the process ends first. */
  printed(pattern: RegExp): Promise<void>;
  /** The exit code, or null after a signal that it did not handle. */
  exited: Promise<number | null>;
  stop(signal?: NodeJS.Signals): Promise<number | null>;
};

/** Starts a process in a group of its own, which is ended with this one if a test forgets to. */
export function startProcess(command: string, args: string[], env: NodeJS.ProcessEnv, cwd = root): Started {
  const child = spawn(command, args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const pid = child.pid as number;
  const endGroup = () => process.kill(-pid, "SIGTERM");
  process.on("exit", endGroup);
  child.on("exit", () => process.off("exit", endGroup));

  let output = "";
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream.setEncoding("utf8").on("data", (text) => (output += text));
  const exited = once(child, "close").then(([code]) => code);

  return {
    pid,
    exited,
    output: () => output,
    printed: (pattern) =>
      new Promise((resolve, reject) => {
        const check = () => {
          if (!pattern.test(output)) return;
          for (const stream of streams) stream.off("data", check);
          resolve();
        };
        for (const stream of streams) stream.on("data", check);
        check();
        exited.then((code) => reject(new Error(`Ended with ${code} before printing ${pattern}:\n${output}`)));
      }),
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

/** Runs Node to its end, bound by the modes of files. Root is not, unless it gives that right up. */
export function runUnprivileged(args: string[], env: NodeJS.ProcessEnv = {}): SpawnSyncReturns<string> {
  const asUser = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
  const [program = "", ...words] = [...asUser, process.execPath, ...args];
  return spawnSync(program, words, { cwd: root, env: { ...process.env, ...env }, encoding: "utf8" });
}
