// `npm run dev`: Vite serves the dashboard on the public port, and hands the Worker's routes to a private one.
import { join } from "node:path";
import { createServer, type ViteDevServer } from "vite";
import type { Address } from "./launcher/addresses.ts";
import { announce } from "./launcher/announce.ts";
import { stageBuild } from "./launcher/build.ts";
import { claimInstance } from "./launcher/instance.ts";
import { runUntilStopped } from "./launcher/lifetime.ts";
import { root } from "./launcher/paths.ts";
import { freePort } from "./launcher/ports.ts";
import { type Runtime, startRuntime } from "./launcher/runtime.ts";
import type { Settings } from "./launcher/settings.ts";
import { watchSources } from "./launcher/watch.ts";

async function serveDashboard(settings: Settings, worker: Runtime): Promise<ViteDevServer> {
  const vite = await createServer({
    configFile: join(root, "web/vite.config.ts"),
    clearScreen: false,
    server: {
      host: settings.host,
      port: settings.port,
      strictPort: true,
      allowedHosts: [new URL(settings.publicUrl).hostname],
      proxy: { [worker.workerRoutes]: { target: worker.origin, ws: true } },
      // Vite would otherwise serve any file of the checkout, the data folder's secrets included.
      fs: { allow: ["web", "workers", "node_modules"].map((folder) => join(root, folder)) },
    },
  });
  return vite.listen();
}

await runUntilStopped(async (cleanUp, stopping) => {
  const instance = await claimInstance(cleanUp);
  const address: Address = { host: "127.0.0.1", port: await freePort() };
  let runtime: Runtime | undefined;
  cleanUp.defer(() => runtime?.[Symbol.asyncDispose]());

  async function load(): Promise<Runtime> {
    // Built first, so that the running Worker outlives a syntax error.
    const build = await stageBuild(instance.settings.dataDir, stopping);
    await runtime?.[Symbol.asyncDispose]();
    runtime = undefined;
    runtime = await startRuntime(instance, build, address);
    return runtime;
  }

  const first = await load();
  cleanUp.adopt(await serveDashboard(instance.settings, first), (vite) => vite.close());
  cleanUp.use(
    watchSources(["workers", "migrations", "wrangler.toml"], async () => {
      await load();
      console.log("Reloaded the Worker.");
    }),
  );
  await announce(instance, first);
});
