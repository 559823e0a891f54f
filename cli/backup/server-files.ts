// What local servers have written. The rest of the runner's disk is a cache.
import { constants, createWriteStream } from "node:fs";
import { lstat, mkdir, open, readdir, readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { pipeline } from "node:stream/promises";
import { NOTE, RESTORED } from "../../runner/installs/written.ts";
import { unlessGone, walk } from "./files.ts";
import type { Link } from "./manifest.ts";

const SERVERS = "runner/servers";
const CACHES = [".cache", ".npm", "__pycache__"];

const isCache = (path: string): boolean => CACHES.includes(basename(path));

/** Throws for a folder that cannot be read, which would otherwise be missing from the backup unnoticed. */
async function foldersIn(folder: string): Promise<string[]> {
  const entries = (await readdir(folder, { withFileTypes: true }).catch(unlessGone)) ?? [];
  return entries.filter((entry) => !entry.isFile()).map(({ name }) => name);
}

/** A running server could put a link in the way, to have a file that it cannot see copied into its own folder. */
async function copyOwnFile(source: string, target: string): Promise<void> {
  await using file = await open(source, constants.O_RDONLY | constants.O_NONBLOCK);
  const opened = await file.stat();
  if (!opened.isFile() || (await realpath(source)) !== source || (await lstat(source)).ino !== opened.ino) return;
  await mkdir(dirname(target), { recursive: true });
  const mode = opened.mode & 0o100 ? 0o700 : 0o600;
  await pipeline(file.createReadStream(), createWriteStream(target, { mode }));
}

async function copyFolder(dataDir: string, copy: string, folder: string): Promise<Link[]> {
  const links: Link[] = [];
  for await (const { path, kind } of walk(dataDir, folder, isCache)) {
    if (kind.isDirectory()) await mkdir(join(copy, path), { recursive: true });
    if (kind.isFile()) await copyOwnFile(join(dataDir, path), join(copy, path)).catch(unlessGone);
    const target = kind.isSymbolicLink() && (await readlink(join(dataDir, path)).catch(unlessGone));
    if (target) links.push({ path, target });
  }
  return links;
}

async function copyWrittenBesideCode(install: string, restored: string): Promise<void> {
  const note = await stat(join(install, NOTE)).catch(unlessGone);
  if (note === undefined) return;
  for await (const { path, kind } of walk(install, "files", isCache)) {
    const facts = kind.isFile() ? await lstat(join(install, path)).catch(unlessGone) : undefined;
    if (facts === undefined || facts.mtimeMs < note.mtimeMs) continue;
    await copyOwnFile(join(install, path), join(restored, relative("files", path))).catch(unlessGone);
  }
}

/** Returns the links that it met, which an archive does not hold as such. `dataDir` is a real path. */
export async function copyServerFiles(dataDir: string, copy: string): Promise<Link[]> {
  const links: Link[][] = [];
  for (const id of await foldersIn(join(dataDir, SERVERS))) {
    const server = join(SERVERS, id);
    for (const folder of ["homes", RESTORED]) links.push(await copyFolder(dataDir, copy, join(server, folder)));
    for (const key of await foldersIn(join(dataDir, server, "installs"))) {
      await copyWrittenBesideCode(join(dataDir, server, "installs", key), join(copy, server, RESTORED, key));
    }
  }
  return links.flat();
}
