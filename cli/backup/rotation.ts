import type { ResealStep } from "../../workers/lifecycle/resealing/schemas.ts";
import { EXIT } from "../client/errors.ts";
import { stageBuild } from "../launcher/build.ts";
import { LaunchError } from "../launcher/errors.ts";
import { claimInstance, tryLockDataDir } from "../launcher/instance.ts";
import { STOP_SIGNALS } from "../launcher/lifetime.ts";
import { freePort } from "../launcher/ports.ts";
import { startRuntime } from "../launcher/runtime.ts";
import { loadSecrets, randomSecret, requireInstallation, saveSecrets } from "../launcher/secrets.ts";
import { type Resealed, resealAll } from "./resealing.ts";

function requireStopped(dataDir: string): void {
  using lock = tryLockDataDir(dataDir);
  if (!lock) throw new LaunchError(`A running Patchbay is using ${dataDir}. Stop it first.`);
}

/**
 * Replaces the sealing key of a stopped installation. The new key is stored before anything is sealed with it, and the
 * old ones are removed only when nothing needs them, so this may be cut off anywhere.
 */
export async function rotateKey(dataDir: string, onProgress: (values: number) => void): Promise<Resealed> {
  requireInstallation(dataDir);
  requireStopped(dataDir);
  // Dying of the signal itself would leave workerd behind, with the database open.
  for (const signal of STOP_SIGNALS) process.on(signal, () => process.exit(EXIT.interrupted));
  await using cleanUp = new AsyncDisposableStack();
  const instance = await claimInstance(cleanUp);
  const build = await stageBuild(dataDir, new AbortController().signal);

  const stored = loadSecrets(dataDir);
  const key = randomSecret();
  const secrets = { ...stored, SEALING_KEYS: `${key},${stored.SEALING_KEYS}` };
  saveSecrets(dataDir, secrets);

  const address = { host: "127.0.0.1", port: await freePort() };
  const { origin } = cleanUp.use(await startRuntime({ ...instance, secrets }, build, address, "Resealer"));
  const resealed = await resealAll(async (cursor) => {
    const response = await fetch(`${origin}/?${new URLSearchParams(cursor && { cursor })}`);
    if (response.ok) return (await response.json()) as ResealStep;
    throw new LaunchError(`Re-sealing failed with HTTP ${response.status}. Every key is kept, so nothing is lost.`);
  }, onProgress);
  if (resealed.remaining === 0) saveSecrets(dataDir, { ...stored, SEALING_KEYS: key });
  return resealed;
}
