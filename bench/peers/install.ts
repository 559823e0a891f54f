// Peers are no dependencies of the project. Each is installed once, into the user's cache folder.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

export type Package = { registry: "npm" | "pypi"; name: string; version: string };

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "patchbay-bench");
const PATIENCE_MS = 600_000;

/** Returns a folder that holds `node_modules`, or is a virtual environment. */
export async function install({ registry, name, version }: Package): Promise<string> {
  const folder = join(CACHE, `${name}-${version}`);
  const marker = join(folder, "installed");
  if (existsSync(marker)) return folder;

  console.error(`Installing ${name} ${version} in ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const run = (command: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)(command, args, { cwd: folder, timeout: PATIENCE_MS });
  if (registry === "npm") {
    await run(
      "npm",
      "install",
      "--prefix",
      folder,
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
      `${name}@${version}`,
    );
  } else {
    await run("python3", "-m", "venv", folder);
    await run(join(folder, "bin/pip"), "install", "--quiet", "--disable-pip-version-check", `${name}==${version}`);
  }
  writeFileSync(marker, "");
  return folder;
}
