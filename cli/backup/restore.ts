import { existsSync, readdirSync, renameSync } from "node:fs";
import { chmod, mkdir, realpath, rm, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { extract } from "tar";
import { codeOf, LaunchError } from "../launcher/errors.ts";
import { flushToDisk } from "../launcher/flush.ts";
import { LOCK_FILE, tryLockDataDir } from "../launcher/instance.ts";
import { migrationsFolder } from "../launcher/paths.ts";
import { SECRETS_FILE } from "../launcher/secrets.ts";
import { walk } from "./files.ts";
import { tieUpLooseEnds } from "./loose-ends.ts";
import { DATA, type Link, type Manifest, verifiedManifest } from "./manifest.ts";
import { scratchIn } from "./scratch.ts";
import { openD1, settleDatabases } from "./storage.ts";

type Restored = { dataDir: string; takenAt: string; stoppedExecutions: number };

function requireEmpty(dataDir: string): void {
  const names = existsSync(dataDir) ? readdirSync(dataDir) : [];
  if (names.includes(LOCK_FILE)) {
    using lock = tryLockDataDir(dataDir);
    if (!lock) throw new LaunchError(`A running Patchbay is using ${dataDir}. Set DATA_DIR to a new folder.`);
  }
  // An interrupted restore leaves the first, and a new disk has the second.
  if (names.every((name) => name === LOCK_FILE || name === "lost+found")) return;
  throw new LaunchError(`${dataDir} is not empty. Move it aside, or set DATA_DIR to a new folder.`);
}

async function unpack(file: string, folder: string): Promise<Manifest> {
  const filter = (_path: string, entry: object): boolean =>
    "type" in entry && (entry.type === "File" || entry.type === "Directory");
  // A file of zeros shrinks more than the thousandfold that tar allows by default.
  const options = { filter, strict: true, preserveOwner: false, maxDecompressionRatio: Infinity };
  await extract({ file, cwd: folder, ...options }).catch((error: Error) => {
    const isArchives = /^(TAR|Z)_/.test(codeOf(error) ?? "");
    throw new LaunchError(
      isArchives ? `It is damaged, or not a backup of Patchbay (${error.message}).` : error.message,
    );
  });
  const manifest = await verifiedManifest(folder);
  settleDatabases(join(folder, DATA));
  requireKnownSchema(join(folder, DATA));
  return manifest;
}

function requireKnownSchema(data: string): void {
  using database = openD1(data);
  const known = readdirSync(migrationsFolder);
  const applied = database.prepare("SELECT name FROM d1_migrations").all();
  if (applied.every(({ name }) => known.includes(String(name)))) return;
  throw new LaunchError("Its database is that of a newer Patchbay. Upgrade this one first.");
}

async function makeLinks(data: string, links: Link[]): Promise<void> {
  for (const { path, target } of links) {
    const folder = dirname(join(data, path));
    if ((await realpath(folder).catch(() => undefined)) === folder) await symlink(target, join(data, path));
  }
}

/** Moves the data into the folder, which may be a mount point. The secrets go last: with them it is an installation. */
function moveIn(data: string, dataDir: string): void {
  const names = readdirSync(data).filter((name) => name !== SECRETS_FILE);
  for (const name of [...names, SECRETS_FILE]) renameSync(join(data, name), join(dataDir, name));
  flushToDisk(dataDir);
}

/** Makes an installation in `dataDir`, which is new or empty, from an archive that proves to be whole. */
export async function restore(file: string, dataDir: string, onStep: (step: string) => void): Promise<Restored> {
  if (!existsSync(file)) throw new LaunchError(`There is no file ${file}.`);
  requireEmpty(dataDir);
  const made = await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const lock = tryLockDataDir(dataDir);
  if (!lock) throw new LaunchError(`Another Patchbay has begun to use ${dataDir}.`);
  try {
    using scratch = scratchIn(await realpath(dataDir));
    const data = join(scratch.path, DATA);
    onStep("Checking");
    const { takenAt, links } = await unpack(file, scratch.path).catch((error) => {
      throw error instanceof LaunchError ? new LaunchError(`${file} was not restored. ${error.message}`) : error;
    });

    onStep("Restoring");
    const stoppedExecutions = tieUpLooseEnds(data);
    for await (const { path } of walk(data, ".")) flushToDisk(join(data, path));
    await makeLinks(data, links);
    await Promise.all([chmod(dataDir, 0o700), chmod(join(data, SECRETS_FILE), 0o600)]);
    moveIn(data, dataDir);
    return { dataDir, takenAt, stoppedExecutions };
  } catch (error) {
    await rm(made ?? join(dataDir, LOCK_FILE), { recursive: true, force: true });
    throw error;
  } finally {
    lock[Symbol.dispose]();
  }
}
