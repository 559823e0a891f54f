import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import type { z } from "zod";
import { LaunchError } from "../launcher/errors.ts";
import { root } from "../launcher/paths.ts";

const PROGRAM = join(root, "node_modules/wrangler/bin/wrangler.js");

export class WranglerError extends LaunchError {}

/** Wrangler, on one configuration. Signing in and choosing an account are left to it. */
export class Wrangler {
  readonly #config: string;

  constructor(config: string) {
    this.#config = config;
  }

  /** Runs a command that talks to the operator itself. */
  async run(args: string[], env: NodeJS.ProcessEnv = {}): Promise<void> {
    const child = spawn(process.execPath, this.#command(args), { env: { ...process.env, ...env }, stdio: "inherit" });
    const [code] = await once(child, "close");
    if (code !== 0) throw failure(args, "");
  }

  /** Runs a command that answers in JSON. Any other answer is a failure, and never taken for an empty one. */
  async ask<Answer>(args: string[], schema: z.ZodType<Answer>): Promise<Answer> {
    // A quieter level would hold the answer back, and a louder one would bury it.
    const env = { ...process.env, WRANGLER_LOG: "log" };
    const child = spawn(process.execPath, this.#command(args), { env, stdio: ["ignore", "pipe", "pipe"] });
    const [output, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    if (code !== 0) throw failure(args, stripVTControlCharacters(errors + output));
    try {
      // Notices, such as of a proxy, come before it.
      return schema.parse(JSON.parse(output.slice(output.search(/^[[{]/m))));
    } catch {
      throw failure(args, `Its answer was not understood:\n${output}`);
    }
  }

  #command(args: string[]): string[] {
    return [PROGRAM, ...args, "--config", this.#config];
  }
}

function failure(args: string[], output: string): WranglerError {
  const command = args.slice(0, 2).filter((word) => !word.startsWith("-"));
  const advice = "Put that right and run this again: it picks up where it stopped.";
  return new WranglerError([`wrangler ${command.join(" ")} failed.`, output.trim(), advice].filter(Boolean).join("\n"));
}
