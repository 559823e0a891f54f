import { createReadStream, existsSync, globSync } from "node:fs";
import { mkdir, realpath, rename, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import which from "which";
import { Refused } from "../refusal.ts";
import { Child } from "./child.ts";
import { INHERITED, ownVariables, trustFolders } from "./environment.ts";
import { realOrNothing, remove } from "./files.ts";
import { type Finished, finish } from "./finish.ts";
import { type Folder, isVisible } from "./sandbox.ts";

const UV_VERSION = "0.13.8";
const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin"];
const FETCH_MS = 300_000;

/** The search path of every child, and what it must see for that to work. */
export type Tools = { path: string[]; folders: Folder[] };

/** Node, npm, Python and uv, wherever this machine has them, as links in one folder that children can be shown. */
export class Toolchain {
  readonly #folder: string;
  #linking: Promise<Tools> | undefined;
  #fetchingUv: Promise<void> | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async tools(): Promise<Tools> {
    const earlier = this.#linking;
    const linked = await earlier?.catch(() => undefined);
    if (linked && existsSync(join(this.#folder, "bin"))) return linked;
    if (this.#linking === earlier || this.#linking === undefined) this.#linking = this.#link();
    return this.#linking;
  }

  /** Python servers are built with uv. A machine without it gets a copy on the runner's disk, through pip. */
  async requireUv(): Promise<void> {
    const { path } = await this.tools();
    if (path.slice(0, 2).some((folder) => existsSync(join(folder, "uv")))) return;
    this.#fetchingUv ??= this.#fetchUv().finally(() => {
      this.#fetchingUv = undefined;
    });
    await this.#fetchingUv;
  }

  async #link(): Promise<Tools> {
    const startedBy = process.env.npm_execpath;
    const npm = startedBy?.endsWith("/npm-cli.js") ? startedBy : await findProgram("npm");
    const python = await findProgram("python3");
    const uv = await findProgram("uv");
    // A version manager's stand-in is a script that needs all of the user's home.
    const isBinary = uv !== undefined && (await text(createReadStream(uv, { end: 1 }))) !== "#!";
    const programs = {
      node: await realpath(process.execPath),
      ...(npm && { npm, npx: join(dirname(npm), "npx-cli.js") }),
      ...(python && { python3: python, python }),
      ...(isBinary && { uv, uvx: join(dirname(uv), "uvx") }),
    };

    const bin = join(this.#folder, "bin");
    await remove(bin);
    await mkdir(bin, { recursive: true });
    const present = Object.entries(programs).filter(([, program]) => existsSync(program));
    for (const [name, program] of present) await symlink(program, join(bin, name));
    const folders = [
      { path: this.#folder, writable: false },
      ...trustFolders(),
      ...present.flatMap(([, program]) => foldersOf(program)),
    ];
    return { path: [bin, join(this.#folder, "uv/bin"), ...SYSTEM_PATH], folders };
  }

  async #fetchUv(): Promise<void> {
    const partial = join(this.#folder, "uv.partial");
    await remove(partial);
    const flags = ["--quiet", "--no-cache-dir", "--disable-pip-version-check", "--only-binary", ":all:"];
    const { exit, errors } = await runOwn("python3", [
      "-m",
      "pip",
      "install",
      ...flags,
      "--target",
      partial,
      `uv==${UV_VERSION}`,
    ]);
    if (!exit.isClean) {
      const cause = `pip ${exit.words}. ${errors.trim().split("\n").at(-1)}`;
      throw new Refused("install_failed", `Python servers need uv. Install it on the runner's machine; ${cause}`);
    }
    await remove(join(this.#folder, "uv"));
    await rename(partial, join(this.#folder, "uv"));
  }
}

/** The real file behind a program of the runner's own search path, or behind an absolute path. */
export async function findProgram(name: string): Promise<string | undefined> {
  const found = await which(name, { nothrow: true });
  if (found === null) return undefined;
  if (!/^python[\d.]*$/.test(name)) return realpath(found);
  // Only Python can say what a version manager's stand-in leads to.
  const { exit, output } = await runOwn(found, ["-I", "-c", "import sys; print(sys.executable)"]);
  return exit.isClean ? realOrNothing(output.toString().trim()) : undefined;
}

/** What a program from outside the system's folders cannot run without: its packages, its Python, or just itself. */
export function foldersOf(program: string): Folder[] {
  if (isVisible([], program)) return [];
  const prefix = dirname(dirname(program));
  const isPython = /\/python[\d.]*$/.test(program) && globSync("lib/python3*/os.py", { cwd: prefix }).length > 0;
  const packages = program.endsWith("/bin/node") ? undefined : /^.*?\/node_modules(?=\/)/.exec(program)?.[0];
  return [{ path: isPython ? prefix : (packages ?? program), writable: false }];
}

function runOwn(command: string, args: string[]): Promise<Finished> {
  return finish(new Child({ command, args, cwd: "/", env: ownVariables(INHERITED) }), AbortSignal.timeout(FETCH_MS));
}
