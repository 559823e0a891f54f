import { NO_CHECKS } from "../tests/support/fresh-worker.ts";
import { inspect } from "../tests/support/inspector.ts";
import { LIMIT_METER } from "../tests/support/patchbay.ts";
import { workerdsOf } from "../tests/support/process-list.ts";
import { type Inspected, startInspected } from "./heap.ts";
import { median } from "./load.ts";
import { printRow, type Verdict } from "./report.ts";
import { type Cost, costOf, type Meter } from "./scale/cost.ts";
import { Operations } from "./scale/operations.ts";
import { type Servers, startServers, TOOLS_PER_SERVER } from "./scale/servers.ts";

const [USUAL, LARGE] = [50, 500];
/** Not the usual size, whose lists would then be cached already. */
const WARM_UP = 40;
const TARGET_RATIO = 12;
const PLATFORM_MEGABYTES = 128;
const COLD_ROUNDS = 3;
const TICK_SECONDS = 4;

/** Each with the times that it is repeated when warm, at the large size. */
const READS: [label: string, read: "listAll" | "listDeferred" | "search" | "listForDashboard", times: number][] = [
  ["Listing all tools", "listAll", 10],
  ["The deferred listing", "listDeferred", 50],
  ["A search", "search", 100],
  ["The dashboard's tools", "listForDashboard", 3],
];

type Findings = { costs: Map<string, Cost>; keptBytes: number; heapBytes: number };

async function meterOn(patchbay: Inspected): Promise<Meter & Disposable> {
  const inspector = await inspect(patchbay.inspectorPort);
  return { inspector, workerds: workerdsOf(patchbay.pid()), [Symbol.dispose]: inspector[Symbol.dispose] };
}

async function measureReads(
  meter: Meter,
  operations: Operations,
  costs: Findings["costs"],
  scale: number,
): Promise<void> {
  for (const [label, read, times] of READS) {
    for (const [state, change] of [
      ["nothing cached", "changeAll"],
      ["after a change", "changeOne"],
    ] as const) {
      const rounds: Cost[] = [];
      for (let round = 0; round < COLD_ROUNDS; round++) {
        await operations[change]();
        rounds.push(await costOf(meter, () => operations[read]()));
      }
      const [cpuMs, bytes] = [median(rounds.map(({ cpuMs }) => cpuMs)), median(rounds.map(({ bytes }) => bytes))];
      costs.set(`${label}, ${state}`, { cpuMs, bytes });
    }
    costs.set(`${label}, warm`, await costOf(meter, () => operations[read](), times * scale));
  }
  costs.set("Listing the servers", await costOf(meter, () => operations.listServers(), 5 * scale));
}

async function measureAt(servers: Servers, serverCount: number): Promise<Findings> {
  await using cleanUp = new AsyncDisposableStack();
  const env = { RATE_LIMIT_PER_MINUTE: "0", ...NO_CHECKS, WORKER_INSTRUMENT: LIMIT_METER };
  const patchbay = cleanUp.adopt(await startInspected(env), (it) => it.stop());
  const operations = new Operations(patchbay, servers, serverCount);
  const costs: Findings["costs"] = new Map();

  // Loading and compiling code costs the same at both sizes, and would flatter the ratio.
  const warmUp = new Operations(patchbay, servers, WARM_UP);
  await warmUp.importServers();
  for (const [, read] of READS) await warmUp[read]();
  await warmUp.deleteServers();
  {
    using meter = await meterOn(patchbay);
    costs.set("Importing the servers", await costOf(meter, () => operations.importServers()));
  }
  const emptyBytes = await patchbay.liveHeapBytes();
  for (const [, read] of READS) await operations[read]();
  const keptBytes = (await patchbay.liveHeapBytes()) - emptyBytes;
  {
    using meter = await meterOn(patchbay);
    await measureReads(meter, operations, costs, LARGE / serverCount);
  }
  const heapBytes = await patchbay.liveHeapBytes();

  await patchbay.halt();
  operations.postponeChecks();
  await patchbay.restart({ HEALTH_INTERVAL_SECONDS: String(TICK_SECONDS) });
  // The first sweep creates the monitors.
  await operations.sweep();
  using meter = await meterOn(patchbay);
  const startedAt = Date.now();
  costs.set("A sweep", await costOf(meter, () => operations.sweep()));
  await operations.listServers(startedAt);
  return { costs, keptBytes, heapBytes };
}

export async function measureScale(): Promise<Verdict[]> {
  console.log(`\n${USUAL} and ${LARGE} servers of ${TOOLS_PER_SERVER} tools each\n`);
  await using cleanUp = new AsyncDisposableStack();
  const servers = cleanUp.adopt(await startServers(), (it) => it.stop());
  const [usual, large] = [await measureAt(servers, USUAL), await measureAt(servers, LARGE)];

  const worst = { time: 0, memory: 0 };
  function compare(kind: keyof typeof worst, few: number, many: number): string[] {
    worst[kind] = Math.max(worst[kind], many / few);
    return [few.toPrecision(3), many.toPrecision(3), (many / few).toFixed(1)].map((cell) => String(Number(cell)));
  }
  printRow("Operation", ...["CPU ms", "MB"].flatMap((unit) => [`${unit} at ${USUAL}`, `At ${LARGE}`, "Ratio"]));
  printRow("---", ...Array(6).fill("--:"));
  for (const [label, few] of usual.costs) {
    const many = large.costs.get(label) ?? { cpuMs: Number.NaN, bytes: Number.NaN };
    printRow(label, ...compare("time", few.cpuMs, many.cpuMs), ...compare("memory", few.bytes / 1e6, many.bytes / 1e6));
  }
  printRow("Kept in the caches", "", "", "", ...compare("memory", usual.keptBytes / 1e6, large.keptBytes / 1e6));

  const megabytes = large.heapBytes / 1e6;
  return [
    ...Object.entries(worst).map(
      ([kind, ratio]): Verdict => [
        `Ten times the size takes up to ${ratio.toFixed(1)} times the ${kind}, target at most ${TARGET_RATIO}`,
        ratio <= TARGET_RATIO,
      ],
    ),
    [
      `The heap then holds ${megabytes.toFixed(0)} MB, target under ${PLATFORM_MEGABYTES}`,
      megabytes < PLATFORM_MEGABYTES,
    ],
  ];
}
