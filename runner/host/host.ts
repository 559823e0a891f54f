import { mkdirSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import which from "which";
import { badInput, Refused } from "../refusal.ts";
import type { Settings } from "../settings.ts";
import { Child } from "./child.ts";
import { isWithin } from "./files.ts";
import { finish } from "./finish.ts";
import { type Job, sandboxArgs } from "./sandbox.ts";
import { Toolchain } from "./toolchain.ts";

const PROBE_MS = 5000;

/** The machine that the runner is on: its disk, its programs, and its way of confining a process. */
export class Host {
  readonly settings: Settings;
  readonly toolchain: Toolchain;
  /** Patchbay's data and the runner's, which no process is shown. */
  readonly hiddenFolders: string[];
  /** Why processes are not confined, or null if they are. */
  confinementProblem: string | null = null;
  readonly #dataDir: string;
  #bubblewrap = "";

  static async open(settings: Settings): Promise<Host> {
    mkdirSync(settings.dataDir, { recursive: true, mode: 0o700 });
    const dataDir = await realpath(settings.dataDir);
    const patchbays = settings.patchbayDataDir === undefined ? [] : [await realpath(settings.patchbayDataDir)];
    const host = new Host(settings, dataDir, [...patchbays, dataDir]);
    host.confinementProblem = await host.#probe();
    return host;
  }

  private constructor(settings: Settings, dataDir: string, hidden: string[]) {
    this.settings = settings;
    this.#dataDir = dataDir;
    this.hiddenFolders = hidden;
    this.toolchain = new Toolchain(this.path("tools"));
  }

  get isConfining(): boolean {
    return this.confinementProblem === null;
  }

  get runsCommands(): boolean {
    return this.isConfining || this.settings.unconfinedCommands;
  }

  isHidden(path: string): boolean {
    return this.hiddenFolders.some((folder) => isWithin(folder, path));
  }

  /** A place on the runner's disk. Its names come from the Worker, and are checked all the same. */
  path(...names: string[]): string {
    const odd = names.find((name) => !/^\w[\w.-]*$/.test(name));
    if (odd !== undefined) throw badInput(`${JSON.stringify(odd)} is not a valid id.`);
    return join(this.#dataDir, ...names);
  }

  start(job: Job): Child {
    if (this.isConfining) {
      const command = { command: this.#bubblewrap, args: [job.command, ...job.args], cwd: "/", env: {} };
      return new Child(command, sandboxArgs(job, this.hiddenFolders));
    }
    if (job.network) return new Child(job);
    const message = `Its network is switched off, which this runner cannot enforce. ${this.confinementProblem}`;
    throw new Refused("cannot_start", message);
  }

  /** Kernels and containers often forbid what bubblewrap needs, so only trying it tells. */
  async #probe(): Promise<string | null> {
    if (!this.settings.confine) return "Confinement is switched off by RUNNER_CONFINE.";
    if (process.platform !== "linux") return "Confinement needs bubblewrap, which runs only on Linux.";
    this.#bubblewrap = (await which("bwrap", { nothrow: true })) ?? "";
    if (this.#bubblewrap === "") return "Confinement needs bubblewrap. Install it, and start the runner again.";
    const trial = this.start({ command: "/bin/sh", args: ["-c", ":"], cwd: "/", env: {}, folders: [], network: false });
    const { exit, errors } = await finish(trial, AbortSignal.timeout(PROBE_MS));
    return exit.isClean ? null : `Bubblewrap does not work on this machine: ${errors.trim() || exit.words}`;
  }
}
