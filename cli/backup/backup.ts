import { createWriteStream, existsSync } from "node:fs";
import { realpath, rename, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { create } from "tar";
import { LaunchError } from "../launcher/errors.ts";
import { flushToDisk } from "../launcher/flush.ts";
import { requireInstallation } from "../launcher/secrets.ts";
import { DATA, MANIFEST, writeManifest } from "./manifest.ts";
import { scratchIn } from "./scratch.ts";
import { copyServerFiles } from "./server-files.ts";
import { copyStorage, settleDatabases } from "./storage.ts";

type Backup = { file: string; takenAt: string; bytes: number };

/** Writes the installation in `dataDir`, running or not, to a new archive. */
export async function backUp(dataDir: string, file: string, onStep: (step: string) => void): Promise<Backup> {
  requireInstallation(dataDir);
  if (existsSync(file)) throw new LaunchError(`${file} exists already. Name a new file.`);
  if (!existsSync(dirname(file))) throw new LaunchError(`There is no folder ${dirname(file)}.`);
  using scratch = scratchIn(dirname(file));
  const copy = join(scratch.path, DATA);

  onStep("Copying");
  await copyStorage(dataDir, copy);
  const takenAt = new Date().toISOString();
  const links = await copyServerFiles(await realpath(dataDir), copy);

  onStep("Checking");
  settleDatabases(copy);
  await writeManifest(scratch.path, takenAt, links);

  onStep("Compressing");
  const archive = join(scratch.path, "archive");
  await pipeline(
    create({ cwd: scratch.path, gzip: true, portable: true, strict: true }, [MANIFEST, DATA]),
    createWriteStream(archive, { mode: 0o600, flush: true }),
  );
  await rename(archive, file);
  flushToDisk(dirname(file));
  return { file, takenAt, bytes: (await stat(file)).size };
}
