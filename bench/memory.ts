// Whether memory stays flat over many calls.
import { setTimeout as sleep } from "node:timers/promises";
import { ERAS } from "../tests/support/rpc.ts";
import { MEBIBYTE } from "../workers/platform/limits.ts";
import { agentWith, kept, LOG_FLUSH_MS, SETTINGS } from "./gateway.ts";
import { startInspected } from "./heap.ts";
import { calls, measure } from "./load.ts";
import { CONNECTIONS } from "./paths.ts";
import { printRow, type Verdict, whole } from "./report.ts";
import { startUpstream } from "./upstream.ts";
import { memoryOf, treeOf, workerdsOf } from "./usage.ts";

const CALLS = 100_000;
const STEP = 20_000;
/** About ten bytes a call, which is less than any object that a call could leave behind. */
const FLAT_HEAP_MIB = 1;
/** The allocator and the collector move resident memory by a few percent either way. */
const FLAT_RESIDENT_RATIO = 1.1;

type Sample = { heap: number; workerd: number };

export async function measureMemory(): Promise<Verdict[]> {
  await using cleanUp = new AsyncDisposableStack();
  const modern = await kept(cleanUp, startUpstream("modern", 20));
  const legacy = await kept(cleanUp, startUpstream("legacy", 20));
  const patchbay = await kept(cleanUp, startInspected(SETTINGS));
  const mcp = await agentWith(patchbay, { modern: { url: modern.url }, legacy: { url: legacy.url } });
  const pairings = ERAS.flatMap((client) => ERAS.map((server) => calls(mcp, client, `${server}__echo`)));

  const workerdSize = (): number => memoryOf(workerdsOf(patchbay.pid())) / MEBIBYTE;

  async function step(callsSoFar: number): Promise<Sample> {
    for (const workload of pairings) await measure(workload, CONNECTIONS, { count: STEP / pairings.length });
    await sleep(LOG_FLUSH_MS);
    const uncollected = workerdSize();
    const heap = (await patchbay.liveHeapBytes()) / MEBIBYTE;
    const workerd = workerdSize();
    const all = memoryOf(treeOf(patchbay.pid())) / MEBIBYTE;
    printRow(whole(callsSoFar), heap.toFixed(2), whole(workerd), whole(uncollected), whole(all));
    return { heap, workerd };
  }

  console.log(`\nMemory after a warm-up of ${whole(STEP)} calls, each time after a garbage collection\n`);
  printRow("Calls", "The Worker's heap, MiB", "workerd, MiB", "The same before collecting", "All processes, MiB");
  printRow("--:", "--:", "--:", "--:", "--:");
  const first = await step(0);
  let last = first;
  for (let made = STEP; made <= CALLS; made += STEP) last = await step(made);

  const [growth, ratio] = [last.heap - first.heap, last.workerd / first.workerd];
  const over = `Over ${whole(CALLS)} calls`;
  return [
    [`${over} the heap grows by ${growth.toFixed(2)} MiB, target at most ${FLAT_HEAP_MIB}`, growth <= FLAT_HEAP_MIB],
    [
      `${over} workerd grows to ${ratio.toFixed(2)} times its size, target at most ${FLAT_RESIDENT_RATIO}`,
      ratio <= FLAT_RESIDENT_RATIO,
    ],
  ];
}
