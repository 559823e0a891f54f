import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { baseEnvironment, fetchEnvironment } from "../host/environment.ts";
import { readInside, writeInside } from "../host/files.ts";
import { finish } from "../host/finish.ts";
import type { Host } from "../host/host.ts";
import type { Folder } from "../host/sandbox.ts";
import type { Log } from "../processes/log.ts";
import { Refused } from "../refusal.ts";

type Setting = {
  host: Host;
  folder: string;
  scratch: string;
  log: Log;
  signal: AbortSignal;
  onStep(step: string): void;
};

/** Where one install is made. Its commands run packages' scripts, so they are confined, and get no credential. */
export class Workshop {
  /** What is built. Paths given to the methods are relative to it. */
  readonly folder: string;
  readonly host: Host;
  readonly signal: AbortSignal;
  /** Programs from outside the system's folders that the install is made with, and will need to run. */
  readonly systemFolders: Folder[] = [];
  readonly #setting: Setting;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.folder = setting.folder;
    this.host = setting.host;
    this.signal = setting.signal;
  }

  step(step: string): void {
    this.#setting.log.add("runner", `${step}.`);
    this.#setting.onStep(step);
  }

  path(...parts: string[]): string {
    return join(this.folder, ...parts);
  }

  has(...parts: string[]): boolean {
    return existsSync(this.path(...parts));
  }

  read(...parts: string[]): Promise<string | undefined> {
    return readInside(this.folder, join(...parts));
  }

  write(path: string, text: string): Promise<void> {
    return writeInside(this.folder, path, text);
  }

  /** Returns its standard output. Caches go to a scratch folder, so no install can taint another's. */
  async run(cwd: string, [command = "", ...args]: string[], env: Record<string, string> = {}): Promise<string> {
    const { host, scratch, log, signal } = this.#setting;
    const tools = await host.toolchain.tools();
    const child = host.start({
      command,
      args,
      cwd: this.path(cwd),
      env: {
        ...baseEnvironment(scratch, tools.path),
        ...fetchEnvironment(),
        TMPDIR: scratch,
        CI: "true",
        NO_COLOR: "1",
        ...env,
      },
      folders: [
        ...tools.folders,
        ...this.systemFolders,
        { path: this.folder, writable: true },
        { path: scratch, writable: true },
      ],
      network: true,
    });
    // A registry's or a proxy's address may hold a password.
    const secrets = Object.values(fetchEnvironment()).filter((value) => value.includes("@"));
    log.follow(child.stdout, "install", secrets);
    log.follow(child.stderr, "install", secrets);
    const { exit, output } = await finish(child, signal);
    signal.throwIfAborted();
    if (exit.isClean) return output.toString();
    const words = log.lastWords().replaceAll(`${this.folder}/`, "");
    throw new Refused("install_failed", `The install failed: ${basename(command)} ${exit.words}. ${words}`);
  }
}
