import type { ResealStep } from "../../workers/lifecycle/resealing/schemas.ts";
import { EXIT } from "../client/errors.ts";
import { stageBuild } from "../launcher/build.ts";
import { LaunchError } from "../launcher/errors.ts";
import { tryLockDataDir } from "../launcher/instance.ts";
import { STOP_SIGNALS } from "../launcher/lifetime.ts";
import { loadSecrets, randomSecret, requireInstallation, saveSecrets } from "../launcher/secrets.ts";
import { endWithThisProcess, watchForWorkerd } from "../launcher/workerd.ts";
import { startResealer } from "./resealer.ts";
import { type Resealed, resealAll } from "./resealing.ts";

/**
 * Replaces the sealing key of a stopped installation. The new key is stored before anything is sealed with it, and the
 * old ones are removed only when nothing needs them, so this may be cut off anywhere.
 */
export async function rotateKey(dataDir: string, onProgress: (values: number) => void): Promise<Resealed> {
  requireInstallation(dataDir);
  using lock = tryLockDataDir(dataDir);
  if (!lock) throw new LaunchError(`A running Patchbay is using ${dataDir}. Stop it first.`);
  // Dying of the signal itself would leave workerd behind, with the database open.
  for (const signal of STOP_SIGNALS) process.on(signal, () => process.exit(EXIT.interrupted));
  const build = await stageBuild(dataDir);

  const stored = loadSecrets(dataDir);
  const key = randomSecret();
  const secrets = { ...stored, SEALING_KEYS: `${key},${stored.SEALING_KEYS}` };
  saveSecrets(dataDir, secrets);

  await using cleanUp = new AsyncDisposableStack();
  cleanUp.use(watchForWorkerd(endWithThisProcess));
  const resealer = cleanUp.adopt(await startResealer(dataDir, build, secrets.SEALING_KEYS), (each) => each.dispose());
  const resealed = await resealAll(async (cursor) => {
    const response = await resealer.dispatchFetch(`http://resealer/?${new URLSearchParams(cursor && { cursor })}`);
    if (response.ok) return (await response.json()) as ResealStep;
    throw new LaunchError(`Re-sealing failed with HTTP ${response.status}. Every key is kept, so nothing is lost.`);
  }, onProgress);
  if (resealed.remaining === 0) saveSecrets(dataDir, { ...stored, SEALING_KEYS: key });
  return resealed;
}
