import { accessSync, constants, mkdirSync } from "node:fs";
import { join } from "node:path";
import { type ClientSync, startClientSync } from "./client-sync.ts";
import { codeOf, LaunchError } from "./errors.ts";
import { startRunner } from "./local-runner.ts";
import { tryLock } from "./lock.ts";
import { offerPauses } from "./pause.ts";
import { checkAvailable } from "./ports.ts";
import { loadSecrets, type Secrets } from "./secrets.ts";
import { readSettings, type Settings } from "./settings.ts";
import { endWithThisProcess, watchForWorkerd } from "./workerd.ts";

export type Instance = { settings: Settings; secrets: Secrets; runnerUrl: string; clientSync?: ClientSync };

export const LOCK_FILE = "instance.lock";

/** Undefined while a Patchbay, or a command that changes the folder, holds it. */
export function tryLockDataDir(dataDir: string): Disposable | undefined {
  return tryLock(join(dataDir, LOCK_FILE));
}

function claimDataDir(dataDir: string): Disposable {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    accessSync(dataDir, constants.W_OK);
  } catch (error) {
    throw new LaunchError(`DATA_DIR must be a folder that this user can write to, not ${dataDir} (${codeOf(error)}).`);
  }
  const lock = tryLockDataDir(dataDir);
  if (!lock) throw new LaunchError(`Another Patchbay is using ${dataDir}. Stop it, or set DATA_DIR to another folder.`);
  return lock;
}

/** Reads the settings, checks that the port is free, and holds the data folder and a runner until `cleanUp` ends. */
export async function claimInstance(cleanUp: AsyncDisposableStack): Promise<Instance> {
  const settings = readSettings(process.env);
  await checkAvailable(settings);
  cleanUp.use(claimDataDir(settings.dataDir));
  cleanUp.use(watchForWorkerd(endWithThisProcess));
  cleanUp.use(await offerPauses(settings.dataDir));
  const stored = loadSecrets(settings.dataDir);
  const secrets = { ...stored, SETUP_TOKEN: settings.setupToken ?? stored.SETUP_TOKEN };
  const runnerUrl = cleanUp.use(await startRunner({ settings, secrets })).url;
  return { settings, secrets, runnerUrl, clientSync: cleanUp.use(startClientSync(settings)) };
}
