import assert from "node:assert/strict";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { declaredOptions } from "../cli/launcher/declared.ts";
import { openMiniflare } from "../cli/launcher/miniflare.ts";
import { type Module, modulesOf } from "../cli/launcher/modules.ts";
import { BUILT, NO_CHECKS, startFreshWorker } from "../tests/support/fresh-worker.ts";
import { type Patchbay, startPatchbay } from "../tests/support/patchbay.ts";
import { workerdsOf } from "../tests/support/process-list.ts";
import { bareClient, endpoint, textOf } from "../tests/support/rpc.ts";
import { median } from "./load.ts";
import { printRow, type Verdict } from "./report.ts";
import { settledCpuOf } from "./scale/cost.ts";
import { startUpstream } from "./upstream.ts";

/** Cloudflare refuses a Worker whose top-level code takes longer. */
const PLATFORM_MS = 1000;
const TARGET_PERCENT = 40;
const ROUNDS = 5;

const folder = dirname(BUILT.script);
const EMPTY: Module[] = [{ type: "ESModule", path: join(folder, "empty.js"), contents: "export default {}" }];

async function call(patchbay: Patchbay): Promise<void> {
  const { result } = await bareClient("modern", endpoint(patchbay)).call("bench__echo", { text: "cold" });
  assert.equal(textOf(result), "cold");
}

/** In this order, in one isolate. */
const REQUESTS: Record<string, (patchbay: Patchbay) => Promise<void>> = {
  "The first call": call,
  "The second call": call,
  "The first listing": async (patchbay) =>
    assert.equal((await bareClient("modern", endpoint(patchbay)).serverTools()).length, 1),
  "The first request to the API": async ({ api }) =>
    assert.equal((await api("GET", "/api/mcp/servers")).body.length, 1),
};

/** Of the workerd that this process has started. */
async function cpuMs(): Promise<number> {
  return (await settledCpuOf(workerdsOf(process.pid))) / 1000;
}

/** Until workerd is ready, which is after it has compiled and run the Worker's top-level code. */
async function cpuMsToStart(modules: Module[]): Promise<number> {
  using dataDir = mkdtempDisposableSync(join(tmpdir(), "patchbay-"));
  const { compatibilityDate, compatibilityFlags } = declaredOptions(BUILT);
  const worker = { compatibilityDate, compatibilityFlags, modulesRoot: folder, modules };
  const miniflare = await openMiniflare(dataDir.path, worker);
  return cpuMs().finally(() => miniflare.dispose());
}

export async function measureColdStart(): Promise<Verdict[]> {
  console.log(`\nA new isolate, as the median of ${ROUNDS}\n`);
  await using cleanUp = new AsyncDisposableStack();
  const upstream = cleanUp.adopt(await startUpstream("modern", 1), (it) => it.stop());
  const patchbay = cleanUp.adopt(await startPatchbay({ env: NO_CHECKS }), (it) => it.stop());
  await patchbay.addServer({ name: "bench", url: upstream.url });
  await patchbay.halt();

  const startUps: number[] = [];
  const timings: { label: string; elapsed: number; cpu: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    startUps.push((await cpuMsToStart(modulesOf(BUILT.script))) - (await cpuMsToStart(EMPTY)));
    await using _worker = await startFreshWorker(patchbay);
    for (const [label, request] of Object.entries(REQUESTS)) {
      const [cpuBefore, start] = [await cpuMs(), performance.now()];
      await request(patchbay);
      timings.push({ label, elapsed: performance.now() - start, cpu: (await cpuMs()) - cpuBefore });
    }
  }

  printRow("Step", "CPU ms", "Elapsed ms");
  printRow("---", "--:", "--:");
  printRow("Start-up, beyond an empty Worker's", median(startUps).toFixed(0), "");
  for (const [label, each] of Map.groupBy(timings, ({ label }) => label)) {
    printRow(
      label,
      median(each.map(({ cpu }) => cpu)).toFixed(0),
      median(each.map(({ elapsed }) => elapsed)).toFixed(0),
    );
  }
  const percent = (100 * median(startUps)) / PLATFORM_MS;
  const claim = `Start-up takes ${percent.toFixed(0)}% of the platform's limit, target under ${TARGET_PERCENT}%`;
  return [[claim, percent < TARGET_PERCENT]];
}
