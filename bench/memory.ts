// Whether memory stays flat over many calls.
import { setTimeout as sleep } from "node:timers/promises";
import { workerdsOf } from "../tests/support/process-list.ts";
import { ERAS } from "../tests/support/rpc.ts";
import { MEBIBYTE } from "../workers/platform/limits.ts";
import { agentWith, kept, LOG_FLUSH_MS, SETTINGS } from "./gateway.ts";
import { startInspected } from "./heap.ts";
import { calls, measure } from "./load.ts";
import { CONNECTIONS } from "./paths.ts";
import { printRow, type Verdict, whole } from "./report.ts";
import { startUpstream } from "./upstream.ts";
import { memoryOf } from "./usage.ts";

const CALLS = 100_000;
/** Nothing forces a collection during it, so workerd grows to the size that its own garbage gives it. */
const WARM_UP = 50_000;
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

  async function load(count: number): Promise<void> {
    for (const workload of pairings) await measure(workload, CONNECTIONS, { count: count / pairings.length });
    await sleep(LOG_FLUSH_MS);
  }
  async function collected(label: string): Promise<Sample> {
    const heap = (await patchbay.liveHeapBytes()) / MEBIBYTE;
    printRow(`${label}, and a garbage collection`, heap.toFixed(2), whole(workerdSize()));
    return { heap, workerd: workerdSize() };
  }

  console.log(`\nMemory after a warm-up of ${whole(WARM_UP)} calls\n`);
  printRow("After", "The Worker's live heap, MiB", "workerd, MiB");
  printRow("---", "--:", "--:");
  await load(WARM_UP);
  printRow("The warm-up", "", whole(workerdSize()));
  const first = await collected("The warm-up");
  await load(CALLS);
  printRow(`${whole(CALLS)} more calls`, "", whole(workerdSize()));
  const last = await collected(`${whole(CALLS)} more calls`);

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
