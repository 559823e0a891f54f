import { join } from "node:path";
import { convertV4MiniflareOptions, Miniflare, type V4WorkerOptions } from "miniflare";
import { STOP_SIGNALS } from "./lifetime.ts";

/** Starts Workers in one workerd, with their storage in the data folder. */
export async function openMiniflare(dataDir: string, ...workers: V4WorkerOptions[]): Promise<Miniflare> {
  const ours = new Set(STOP_SIGNALS.flatMap((signal) => process.listeners(signal)));
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      // Miniflare's own port has control routes and shows stack traces. Nobody is told of it.
      host: "127.0.0.1",
      port: 0,
      cf: false,
      // For profiles and the benchmarks. It listens on loopback, and whoever reaches it can read every secret.
      inspectorPort: Number(process.env.WORKER_INSPECTOR_PORT) || undefined,
      logRequests: false,
      // The layout of wrangler's `--persist-to`, so that `wrangler d1 execute` can open the same database.
      resourcePersistencePath: join(dataDir, "v3"),
      workers,
    }),
  );

  // Miniflare's signal handlers exit at once, before workerd has ended and let go of its port and files.
  for (const signal of STOP_SIGNALS) {
    for (const listener of process.listeners(signal)) if (!ours.has(listener)) process.off(signal, listener);
  }

  try {
    await miniflare.ready;
    return miniflare;
  } catch (error) {
    // `dispose` rejects with the same error, once it has cleaned up.
    await miniflare.dispose().catch(() => {});
    throw error;
  }
}
