import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Readable, Writable } from "node:stream";
import { json } from "node:stream/consumers";
import { waitAtMost } from "../../workers/platform/patience.ts";

export type Command = { command: string; args: string[]; cwd: string; env: Record<string, string> };

/** How a process ended, as the end of a sentence about it. */
export type Exit = { isClean: boolean; code: number | null; words: string };

const MARK = "PATCHBAY_PROCESS";
const AFTER_END_OF_INPUT_MS = 1000;
const AFTER_SIGTERM_MS = 2000;
const LAST_OUTPUT_MS = 1000;

/**
 * Runs beside each child, and kills all its descendants once its own input ends: when the runner closes that, or dies.
 * Those that have left the process group are found by a mark in their environment, where the system has /proc.
 */
const WATCHDOG = `read group; read _
kill -s KILL -- "-$group"
for _ in 1 2 3 4 5; do
  marked=$(grep -lsF "${MARK}=$1" /proc/[0-9]*/environ | cut -d/ -f3)
  [ -n "$marked" ] || break
  kill -s KILL $marked
done`;

/** A process that cannot outlive the runner, nor leave anything behind when it ends. */
export class Child {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Settles as soon as the process itself is gone. */
  readonly exited: Promise<Exit>;
  /** Settles once its descendants are gone too, and its output has been read. */
  readonly ended: Promise<Exit>;
  readonly #lifeline: Writable;
  #group: number | undefined;

  /** With `sandboxArgs` the command is bubblewrap, which reads them from a pipe so that `ps` shows no environment. */
  constructor({ command, args, cwd, env }: Command, sandboxArgs?: string[]) {
    const mark = randomUUID();
    const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "patchbay-watchdog", mark], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
      env: { PATH: "/usr/bin:/bin" },
    });
    const watched = exitOf(watchdog);
    this.#lifeline = watchdog.stdin.on("error", ignore);

    let child: ChildProcess;
    try {
      const ownArgs = sandboxArgs ? ["--args", "3", "--info-fd", "4", "--", ...args] : args;
      const stdio = Array<"pipe">(sandboxArgs ? 5 : 3).fill("pipe");
      child = spawn(command, ownArgs, { cwd, env: { ...env, [MARK]: mark }, detached: true, stdio });
    } catch (error) {
      this.kill();
      throw error;
    }
    this.exited = exitOf(child);
    this.#group = child.pid;
    this.#lifeline.write(`${child.pid ?? ""}\n`);
    for (const pipe of child.stdio) pipe?.on("error", ignore);
    [this.stdin, this.stdout, this.stderr] = child.stdio as unknown as [Writable, Readable, Readable];
    if (sandboxArgs) this.#enterSandbox(child, sandboxArgs);

    const closed = new Promise((resolve) => child.on("close", resolve));
    this.ended = this.exited.then(async (exit) => {
      this.kill();
      await Promise.all([watched, waitAtMost(LAST_OUTPUT_MS, closed)]);
      for (const pipe of child.stdio) pipe?.destroy();
      return exit;
    });
  }

  /** In the protocol's order: end of input, SIGTERM, SIGKILL. */
  async stop(): Promise<void> {
    this.stdin.end();
    if (!(await waitAtMost(AFTER_END_OF_INPUT_MS, this.exited))) {
      try {
        if (this.#group !== undefined) process.kill(-this.#group, "SIGTERM");
      } catch {
        // It has ended in the meantime.
      }
      await waitAtMost(AFTER_SIGTERM_MS, this.exited);
    }
    this.kill();
    await this.ended;
  }

  kill(): void {
    this.#lifeline.end();
  }

  #enterSandbox({ stdio }: ChildProcess, sandboxArgs: string[]): void {
    (stdio[3] as Writable).end(sandboxArgs.map((arg) => `${arg}\0`).join(""));
    // A signal to bubblewrap itself would end the sandbox at once. The first process inside leads a group of its own.
    json(stdio[4] as Readable).then((info) => {
      this.#group = (info as { "child-pid": number })["child-pid"];
    }, ignore);
  }
}

function exitOf(child: ChildProcess): Promise<Exit> {
  return new Promise((resolve) => {
    child.on("error", ({ code }: NodeJS.ErrnoException) => {
      resolve({ isClean: false, code: null, words: `could not be started (${code})` });
    });
    child.on("exit", (code, signal) => {
      resolve({ isClean: code === 0, code, words: signal ? `was ended by ${signal}` : `exited with code ${code}` });
    });
  });
}

function ignore(): void {}
