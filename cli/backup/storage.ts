// The Worker's storage: D1, the Durable Objects with their alarms, and R2.
import { constants, globSync } from "node:fs";
import { copyFile, mkdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import pLimit from "p-limit";
import { findD1 } from "../launcher/database.ts";
import { LaunchError } from "../launcher/errors.ts";
import { tryLockDataDir } from "../launcher/instance.ts";
import { whilePaused } from "../launcher/pause.ts";
import { SECRETS_FILE } from "../launcher/secrets.ts";
import { unlessGone, walk } from "./files.ts";

const FOLDERS = ["v3/d1", "v3/do", "v3/r2"];
/** Some file systems keep times so coarsely that a write this soon after another leaves no trace. */
const CLOCK_GRAIN_MS = 2000;
const AT_ONCE = 8;

/** What each copied file was like. Null where that cannot be trusted to show a change. */
type Copied = Map<string, string | null>;

/** Brings the copy up to date, and touches only what has changed. */
async function catchUp(dataDir: string, copy: string, copied: Copied): Promise<void> {
  const paths = new Set([SECRETS_FILE]);
  for (const folder of FOLDERS) {
    // SQLite makes its shared-memory file again from the log.
    for await (const { path, kind } of walk(dataDir, folder))
      if (kind.isFile() && !path.endsWith("-shm")) paths.add(path);
  }
  for (const path of new Set(copied.keys()).difference(paths)) await rm(join(copy, path), { force: true });

  await pLimit(AT_ONCE).map(paths, async (path) => {
    const lookedAt = Date.now();
    const facts = await stat(join(dataDir, path)).catch(unlessGone);
    const version = `${facts?.ino} ${facts?.size} ${facts?.ctimeMs}`;
    if (copied.get(path) === version) return;
    copied.set(path, facts && facts.ctimeMs < lookedAt - CLOCK_GRAIN_MS ? version : null);
    await mkdir(dirname(join(copy, path)), { recursive: true });
    await copyFile(join(dataDir, path), join(copy, path), constants.COPYFILE_FICLONE).catch(unlessGone);
  });
}

/**
 * Copies the storage and the secrets as they were at one instant, like a power cut, which every feature is written to
 * survive. Copying database after database would not do: a login's row could name a vault that the copy has not got.
 */
export async function copyStorage(dataDir: string, copy: string): Promise<void> {
  const copied: Copied = new Map();
  using lock = tryLockDataDir(dataDir);
  await catchUp(dataDir, copy, copied);
  if (lock === undefined) await whilePaused(dataDir, () => catchUp(dataDir, copy, copied));
}

/** Checks each database of a copy. Closing one folds its log into it. */
export function settleDatabases(copy: string): void {
  for (const path of globSync("v3/**/*.sqlite", { cwd: copy })) {
    const problem = problemOf(join(copy, path));
    if (problem !== "ok") throw new LaunchError(`The database ${path} is damaged: ${problem}`);
  }
}

function problemOf(file: string): string {
  try {
    using database = new DatabaseSync(file);
    return String(database.prepare("PRAGMA quick_check(1)").get()?.quick_check);
  } catch (error) {
    return (error as Error).message;
  }
}

/** Opens D1 in a folder that nothing else is using. */
export function openD1(folder: string): DatabaseSync {
  const file = findD1(folder);
  if (file === undefined) throw new LaunchError("It has no database. Patchbay makes one when it first starts.");
  return new DatabaseSync(file);
}
