// The real command as a child process, with a home folder of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { ownCommand } from "../../cli/launcher/paths.ts";
import type { Json, Patchbay } from "./patchbay.ts";
import { temporaryFolder } from "./stdio.ts";

type Options = { env?: Record<string, string>; input?: string | Buffer; onTerminal?: boolean };

/** One user's shell. With a Patchbay, its address and key are in the environment. */
export function commandLine(patchbay?: Pick<Patchbay, "url" | "apiKey">, files: Record<string, string> = {}) {
  const home = temporaryFolder(files);
  const service = patchbay && { PATCHBAY_URL: patchbay.url, PATCHBAY_API_KEY: patchbay.apiKey };

  function start(words: string[], { env, input = "", onTerminal }: Options = {}) {
    const line = [ownCommand.command, ...ownCommand.args, ...words];
    const quoted = line.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
    const inTerminal = ["script", "-qfec", `stty cols 100 rows 40; exec ${quoted}`, "/dev/null"];
    const [program, ...args] = onTerminal ? inTerminal : line;
    const { PATH, NODE_COMPILE_CACHE } = process.env;
    const settings = { PATH, NODE_COMPILE_CACHE, HOME: home, TERM: "xterm", NO_COLOR: "1", ...service, ...env };
    const child = spawn(program, args, { cwd: home, env: settings });
    onTestFinished(() => void child.kill());
    const seen = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => (seen[name] += text));
    }
    child.stdin.on("error", () => {});
    if (!onTerminal) child.stdin.end(input);
    return {
      child,
      seen,
      type: (keys: string) => child.stdin.write(keys),
      shows: (text: string) => expect.poll(() => seen.stdout + seen.stderr).toContain(text),
      ended: once(child, "close").then(([code]) => ({ code, ...seen })),
    };
  }

  const run = (words: string[], options?: Options) => start(words, options).ended;

  /** What a command that succeeds prints under --json. */
  async function json(words: string[], options?: Options): Promise<Json> {
    const end = words.includes("--") ? words.indexOf("--") : words.length;
    const { code, stdout, stderr } = await run(words.toSpliced(end, 0, "--json"), options);
    expect(code, stderr + stdout).toBe(0);
    return JSON.parse(stdout);
  }

  return { home, start, run, json };
}

/** What a command that fails says, and its exit code. */
export function failure(code: number, text: string) {
  return { code, stderr: expect.stringContaining(text) };
}
