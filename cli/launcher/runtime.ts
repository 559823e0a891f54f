import { dirname } from "node:path";
import { getCACertificates } from "node:tls";
import { type Request, Response, type V4WorkerOptions } from "miniflare";
import { tickSeconds } from "../../workers/platform/cadence.ts";
import { type Address, bracketed, httpOrigin } from "./addresses.ts";
import type { Build } from "./build.ts";
import { declaredOptions } from "./declared.ts";
import { behindFrontDoor, FRONT_DOOR, workerRoutePattern } from "./front-door.ts";
import type { Instance } from "./instance.ts";
import { migrate } from "./migrate.ts";
import { openMiniflare } from "./miniflare.ts";
import { migrationsFolder } from "./paths.ts";
import { ProbeRequest, probe } from "./probe.ts";
import { lastRestore } from "./restored.ts";
import { startTicker } from "./ticker.ts";

/** A running Worker: where this machine reaches it, and a pattern for the paths that are not assets. */
export type Runtime = AsyncDisposable & { origin: string; workerRoutes: string };

async function answerProbe(request: Request): Promise<Response> {
  return Response.json(await probe(ProbeRequest.parse(await request.json())));
}

/** For tests, `WORKER_LAYOUT` names a module whose default export spreads the Worker over several isolates. */
async function laidOut(worker: V4WorkerOptions): Promise<V4WorkerOptions[]> {
  const layout = process.env.WORKER_LAYOUT;
  return layout ? (await import(layout)).default(worker) : [worker];
}

/** Migrates, then serves the build on `address`, with the bindings of wrangler.toml and the local ones. */
export async function startRuntime(
  { settings, secrets, runnerUrl, clientSync }: Instance,
  build: Build,
  address: Address,
): Promise<Runtime> {
  const declared = declaredOptions(build);
  await migrate(settings.dataDir, migrationsFolder, declared);

  const workerRoutes = workerRoutePattern(declared.assets?.run_worker_first as string[]);
  const tlsOptions = { trustBrowserCas: true, trustedCertificates: getCACertificates("extra") };
  const workers = await laidOut({
    ...declared,
    modulesRoot: dirname(build.script),
    modules: behindFrontDoor(build.script, workerRoutes, process.env.WORKER_INSTRUMENT),
    bindings: {
      ...settings.credentials,
      ...declared.bindings,
      ...secrets,
      PUBLIC_URL: settings.publicUrl,
      ALLOW_PRIVATE_URLS: settings.allowPrivateUrls,
      SIGNUP: settings.signup,
      RUNNER_URL: runnerUrl,
      RESTORED_AT: lastRestore(settings.dataDir),
      CREDENTIAL_PREFIX: settings.credentialPrefix,
      HEALTH_INTERVAL_SECONDS: String(settings.healthIntervalSeconds),
      ...(settings.approvalWaitSeconds && { APPROVAL_WAIT_SECONDS: settings.approvalWaitSeconds }),
      ...(settings.rateLimitPerMinute && { RATE_LIMIT_PER_MINUTE: settings.rateLimitPerMinute }),
    },
    serviceBindings: {
      ...declared.serviceBindings,
      PUBLIC_NETWORK: { network: { allow: ["public"], tlsOptions } },
      ANY_NETWORK: { network: { allow: ["public", "private", "240.0.0.0/4"], tlsOptions } },
      NETWORK_PROBE: answerProbe,
      ...(clientSync && { CLIENT_SYNC: clientSync.answer }),
    },
    // Reaches the assets and the Worker, and none of miniflare's control routes.
    unsafeDirectSockets: [{ host: bracketed(address.host), port: address.port, entrypoint: FRONT_DOOR }],
  });
  const miniflare = await openMiniflare(settings.dataDir, ...workers);
  const ticker = startTicker(miniflare, tickSeconds(settings.healthIntervalSeconds));
  return {
    origin: httpOrigin(address),
    workerRoutes,
    [Symbol.asyncDispose]() {
      ticker[Symbol.dispose]();
      return miniflare.dispose();
    },
  };
}
