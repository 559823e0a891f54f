import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build as bundle } from "esbuild";
import pLimit from "p-limit";
import { type Build, stageBuild } from "../cli/launcher/build.ts";
import type { Instance } from "../cli/launcher/instance.ts";
import { freePort } from "../cli/launcher/ports.ts";
import { startRuntime } from "../cli/launcher/runtime.ts";
import { loadSecrets } from "../cli/launcher/secrets.ts";
import { readSettings } from "../cli/launcher/settings.ts";
import type { Json } from "../tests/support/patchbay.ts";
import { writeStored } from "../tests/support/stored.ts";
import { PEAKS_PATH, type Peaks } from "./connection-meter.ts";
import { median } from "./load.ts";
import { printRow, type Verdict } from "./report.ts";
import { startUpstream } from "./upstream.ts";

type Api = (path: string, body?: object) => Promise<Json>;

const SERVERS = 1000;
const HANGING_ONE_IN = 10;
const PLATFORM_CONNECTIONS = 6;
const LOOK_EVERY_MS = 2000;

/** The worst case: Patchbay starts after a pause, with every server overdue and a tenth of them hanging. */
export async function measureSweep(): Promise<Verdict[]> {
  console.log(`\nA sweep of ${SERVERS} servers, one in ${HANGING_ONE_IN} hanging\n`);
  await using cleanUp = new AsyncDisposableStack();
  let isHanging = false;
  const upstream = await startUpstream("legacy", 10, (path) => isHanging && path.endsWith("/hangs"));
  cleanUp.defer(upstream.stop);
  const dataDir = cleanUp.use(mkdtempDisposableSync(join(tmpdir(), "patchbay-"))).path;
  const settings = readSettings({ PORT: String(await freePort()), DATA_DIR: dataDir });
  const instance: Instance = { settings, secrets: loadSecrets(dataDir), runnerUrl: "" };
  const build = await withMeter(await stageBuild(dataDir));

  let api: Api;
  {
    await using _runtime = await startRuntime(instance, build, settings);
    api = await setUp(instance);
    for (let index = 0; index < SERVERS; index++) {
      const url = `${upstream.url}/${index % HANGING_ONE_IN === 0 ? "hangs" : "answers"}`;
      await api("/api/mcp/servers", { name: `server-${index}`, type: "http", url });
    }
  }
  isHanging = true;
  writeStored({ dataDir, pid: () => process.pid }, "update servers set check_due_at = 0");

  const startedAt = Date.now();
  cleanUp.use(await startRuntime(instance, build, settings));
  const intervalSeconds = settings.healthIntervalSeconds;
  const records = await awaitSweep(api, startedAt, 2 * intervalSeconds * 1000);
  const seconds = (Date.now() - startedAt) / 1000;
  const peaks: Peaks = await api(PEAKS_PATH);

  const answering = records.filter(({ status }) => status === "connected");
  const durations = await pLimit(4).map(
    answering,
    async ({ id }): Promise<number> => (await api(`/api/mcp/servers/${id}/health`)).checks[0].durationMs,
  );
  printRow("Measure", "Result");
  printRow("---", "--:");
  printRow("Until every server has its verdict", `${seconds.toFixed(0)} s`);
  printRow("Connected, failed", `${answering.length}, ${records.length - answering.length}`);
  printRow("A healthy server's check: median, slowest", `${median(durations)} ms, ${Math.max(...durations)} ms`);
  printRow("Most connections at once: a tick, a monitor", `${peaks.tick}, ${peaks.check}`);
  const peak = Math.max(peaks.tick, peaks.check);
  return [
    [`A sweep takes ${seconds.toFixed(0)} s, target at most ${intervalSeconds}`, seconds <= intervalSeconds],
    [`An invocation holds ${peak} connections, target at most ${PLATFORM_CONNECTIONS}`, peak <= PLATFORM_CONNECTIONS],
  ];
}

async function withMeter(build: Build): Promise<Build> {
  const [real, meter] = [build.script, join(import.meta.dirname, "connection-meter.ts")].map((path) =>
    JSON.stringify(path),
  );
  const contents = `
    import worker, { HealthMonitor as Monitor } from ${real};
    import { meteredMonitor, meteredWorker } from ${meter};
    export * from ${real};
    export const HealthMonitor = meteredMonitor(Monitor);
    export default meteredWorker(worker);`;
  const script = build.script.replace(/\.js$/, "-metered.js");
  const stdin = { contents, resolveDir: import.meta.dirname };
  await bundle({ stdin, outfile: script, bundle: true, format: "esm", packages: "external", logLevel: "error" });
  return { ...build, script };
}

async function setUp({ settings, secrets }: Instance): Promise<Api> {
  const headers: Record<string, string> = { "content-type": "application/json" };
  const api: Api = async (path, body) => {
    const init = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) };
    const response = await fetch(settings.publicUrl + path, init);
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  };
  const owner = { email: "owner@example.com", password: "a password for the benchmark", name: "Owner" };
  const { apiKey } = await api("/api/setup", { token: secrets.SETUP_TOKEN, ...owner, createApiKey: true });
  headers.authorization = `Bearer ${apiKey}`;
  return api;
}

/** Returns the records once each has been checked, and throws if any has the wrong status then. */
async function awaitSweep(api: Api, since: number, patienceMs: number): Promise<Json[]> {
  while (Date.now() - since < patienceMs) {
    await sleep(LOOK_EVERY_MS);
    const records: Json[] = await api("/api/mcp/servers");
    if (records.some(({ lastTestedAt }) => Date.parse(lastTestedAt) < since)) continue;
    const wrong = records.find(({ url, status }) => status !== (url.endsWith("/hangs") ? "failed" : "connected"));
    if (wrong) throw new Error(`${wrong.name} is ${wrong.status}: ${wrong.lastError}`);
    return records;
  }
  throw new Error(`The sweep did not finish in ${patienceMs / 1000} s.`);
}
