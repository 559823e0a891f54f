import { join } from "node:path";
import type { Build } from "../../cli/launcher/build.ts";
import { root } from "../../cli/launcher/paths.ts";
import { type Runtime, startRuntime } from "../../cli/launcher/runtime.ts";
import { loadSecrets } from "../../cli/launcher/secrets.ts";
import { readSettings } from "../../cli/launcher/settings.ts";
import type { Patchbay } from "./patchbay.ts";

export const BUILT: Build = { script: join(root, "dist/worker/index.js"), assets: join(root, "dist/web") };

/** So that no health check loads code meanwhile. */
export const NO_CHECKS = { HEALTH_INTERVAL_SECONDS: "86400" };

/** Serves a halted Patchbay's data from an isolate that has had no request. The launcher would make one to the API. */
export function startFreshWorker({ dataDir, url }: Patchbay): Promise<Runtime> {
  const settings = readSettings({ ...NO_CHECKS, PORT: new URL(url).port, DATA_DIR: dataDir });
  return startRuntime({ settings, secrets: loadSecrets(dataDir), runnerUrl: "" }, BUILT, settings);
}
