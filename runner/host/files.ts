import { execFile } from "node:child_process";
import { mkdir, readdir, readFile, realpath, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { Refused } from "../refusal.ts";

const LARGEST_READ = 32 * 1024 * 1024;

export function isWithin(folder: string, path: string): boolean {
  return folder === "/" || path === folder || path.startsWith(`${folder}/`);
}

export function realOrNothing(path: string): Promise<string | undefined> {
  return realpath(path).catch(() => undefined);
}

export function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

export function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}

/** For a folder in which a child may have left read-only ones, as Go does. */
export async function removeWritten(path: string): Promise<void> {
  await remove(path).catch(async () => {
    await promisify(execFile)("chmod", ["-R", "u+rwX", path]).catch(() => undefined);
    await remove(path);
  });
}

/** For a folder that a child could write to, where a link might lead the runner to what the child cannot see. */
export async function readInside(folder: string, path: string): Promise<string | undefined> {
  const real = await realOrNothing(join(folder, path));
  if (real === undefined || !isWithin(folder, real)) return undefined;
  const facts = await stat(real);
  return facts.isFile() && facts.size <= LARGEST_READ ? new TextDecoder().decode(await readFile(real)) : undefined;
}

export async function writeInside(folder: string, path: string, text: string): Promise<void> {
  const inner = dirname(path);
  // Any deeper, and making it could already follow a link.
  if (!inner.includes("/")) await mkdir(join(folder, inner), { recursive: true });
  const parent = await realpath(join(folder, inner));
  if (!isWithin(folder, parent)) throw new Refused("install_failed", `${path} leads out of the server's folder.`);
  const file = join(parent, basename(path));
  await remove(file);
  await writeFile(file, text, { flag: "wx" });
}
