import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { InputOf, OutputOf } from "../../workers/runner/workspace-protocol.ts";
import { baseEnvironment } from "../host/environment.ts";
import type { Host } from "../host/host.ts";
import { Refused } from "../refusal.ts";

/** One stream keeps output and errors in their order. The command comes as an argument, and is never quoted. */
const SHELL = 'exec 2>&1; exec "$(command -v bash || echo /bin/sh)" -c "$1"';

/** Runs a command in a working copy. When this returns, nothing that it started is left. */
export async function runCommand(
  host: Host,
  files: string,
  { command, seconds, room }: InputOf<"run">,
  signal: AbortSignal,
): Promise<OutputOf<"run">> {
  if (!host.runsCommands) {
    const remedy = "The operator can allow them all the same, with RUNNER_UNCONFINED_COMMANDS=true.";
    throw new Refused(
      "not_confined",
      `This runner cannot confine commands, so it runs none. ${host.confinementProblem} ${remedy}`,
    );
  }
  const home = join(dirname(files), "home");
  await mkdir(home, { recursive: true });
  const tools = await host.toolchain.tools();
  signal.throwIfAborted();
  const child = host.start({
    command: "/bin/sh",
    args: ["-c", SHELL, "sh", command],
    cwd: files,
    env: {
      ...baseEnvironment(home, tools.path),
      CI: "true",
      NO_COLOR: "1",
      // Unconfined, git would otherwise find a repository that the runner's disk is in.
      GIT_CEILING_DIRECTORIES: dirname(files),
    },
    folders: [...tools.folders, { path: files, writable: true }, { path: home, writable: true }],
    network: true,
  });

  const output = new Ends(room);
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => output.add(text));
  child.stdin.end();
  let problem: string | undefined;
  const kill = (): void => child.kill();
  const timer = setTimeout(() => {
    problem = `It was stopped after ${seconds} s.`;
    kill();
  }, seconds * 1000);
  signal.addEventListener("abort", kill);
  const exit = await child.ended;
  clearTimeout(timer);
  signal.removeEventListener("abort", kill);
  if (exit.code === null) problem ??= `It ${exit.words}.`;
  return { exitCode: problem ? null : exit.code, problem, ...output.read() };
}

/** The start and the end of a text of any length. The end gets more, since that is where a failure shows. */
class Ends {
  readonly #most: { start: number; end: number };
  #start = "";
  #end = "";
  #length = 0;

  constructor(room: number) {
    this.#most = { start: Math.floor(room / 4), end: Math.ceil((room * 3) / 4) };
  }

  add(text: string): void {
    const free = this.#most.start - this.#start.length;
    this.#start += text.slice(0, free);
    this.#end = (this.#end + text.slice(free)).slice(-this.#most.end);
    this.#length += text.length;
  }

  read(): Pick<OutputOf<"run">, "output" | "isCut"> {
    const missing = this.#length - this.#start.length - this.#end.length;
    if (missing === 0) return { output: this.#start + this.#end };
    return { output: `${this.#start}\n[${missing} characters are left out]\n${this.#end}`.toWellFormed(), isCut: true };
  }
}
