// Some servers keep their data beside their code. A backup takes those files alone, since the rest is built again.
import { constants, existsSync } from "node:fs";
import { copyFile, mkdir, readdir, realpath, utimes } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { isWithin, remove } from "../host/files.ts";
import { Refused } from "../refusal.ts";

/**
 * Written last, and where no child can reach it, so a folder without it is never taken for an install. Whatever is
 * newer was written by the server.
 */
export const NOTE = "finished.json";

/** Where a restore leaves those files, by the key of their install, until that has been built. */
export const RESTORED = "restored";

/** Moves a restore's files into the finished install, whose scripts may have left links in their way. */
export async function putBack(restored: string, install: string): Promise<void> {
  if (!existsSync(restored)) return;
  for (const entry of await readdir(restored, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const source = join(entry.parentPath, entry.name);
    const path = relative(restored, source);
    const target = join(await makeInside(install, dirname(path)), entry.name);
    await remove(target);
    await copyFile(source, target, constants.COPYFILE_EXCL);
    // Newer than the note, so that the next backup takes it too.
    await utimes(target, new Date(), new Date());
  }
  await remove(restored);
}

async function makeInside(folder: string, path: string): Promise<string> {
  if (path === ".") return folder;
  const inner = join(await makeInside(folder, dirname(path)), basename(path));
  if (!existsSync(inner)) await mkdir(inner);
  const real = await realpath(inner);
  if (!isWithin(folder, real)) throw new Refused("install_failed", `${path} leads out of the server's folder.`);
  return real;
}
