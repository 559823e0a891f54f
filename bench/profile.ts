// Where workerd's time goes in a warm call, by Linux's `perf`.
import { execFile } from "node:child_process";
import { mkdtempDisposableSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { workerdsOf } from "../tests/support/process-list.ts";
import { agentWith, kept, startGateway } from "./gateway.ts";
import { calls, measure, type Workload } from "./load.ts";
import { startPassThrough } from "./pass-through.ts";
import { CONNECTIONS } from "./paths.ts";
import { printRow, type Verdict, whole } from "./report.ts";
import { startUpstream } from "./upstream.ts";

const run = promisify(execFile);
const SECONDS = 8;
/** With these V8 tells perf the names of JavaScript functions, and sends its own log to a temporary file. */
const NAMING_FLAGS = "--perf-basic-prof --logfile=+ --no-logfile-per-isolate";

/** A sample is a stack, innermost frame first, and counts for the first kind that it matches. */
const KINDS: Record<string, RegExp> = {
  "Collecting garbage": /CollectGarbage|Scaveng|Sweeper|Marking|MarkCompact/,
  "The kernel, mostly for sockets": /^\s*ffff/,
  "Storing the call log": /JsRpc|sqlite/i,
  "Runtime APIs that the script calls": /^(?:(?!JS:).)*workerd::.*JS:/s,
  "The script, with JSON and V8's built-ins": /JS:/,
  "The runtime: HTTP, events, entering the isolate": /./,
};

/** Microseconds for each call, by kind. */
async function profile(workload: Workload, pids: number[]): Promise<Map<string, number>> {
  using folder = mkdtempDisposableSync(join(tmpdir(), "patchbay-profile-"));
  const file = join(folder.path, "perf.data");
  await measure(workload, CONNECTIONS, { seconds: SECONDS });
  const [{ cpuMicroseconds }] = await Promise.all([
    measure({ ...workload, pids: () => pids }, CONNECTIONS, { seconds: SECONDS }),
    run("perf", ["record", "-g", "-F", "999", "-o", file, "-p", pids.join(), "--", "sleep", String(SECONDS)]),
  ]);
  const { stdout } = await run("perf", ["script", "-i", file, "-F", "ip,sym"], { maxBuffer: 2 ** 29 });
  for (const pid of pids) rmSync(`/tmp/perf-${pid}.map`, { force: true });

  const stacks = stdout.trim().split("\n\n");
  const byKind = Map.groupBy(stacks, (stack) => Object.keys(KINDS).find((kind) => KINDS[kind]?.test(stack)));
  const share = (kind: string): number => (byKind.get(kind)?.length ?? 0) / stacks.length;
  const parts = Object.keys(KINDS).map((kind): [string, number] => [kind, share(kind) * cpuMicroseconds]);
  return new Map([...parts, ["All", cpuMicroseconds]]);
}

export async function measureProfile(): Promise<Verdict[]> {
  await using cleanUp = new AsyncDisposableStack();
  process.env.MINIFLARE_WORKERD_V8_FLAGS += ` ${NAMING_FLAGS}`;
  const upstream = await kept(cleanUp, startUpstream("modern", 20));
  const columns: Map<string, number>[] = [];
  for (const by of ["env.NETWORK.fetch", "fetch"] as const) {
    const { url, pids } = await kept(cleanUp, startPassThrough(upstream.url, by));
    columns.push(await profile(calls({ url, key: "" }, "modern", "echo"), pids()));
  }
  const patchbay = await startGateway(cleanUp);
  const mcp = await agentWith(patchbay, { modern: { url: upstream.url } });
  columns.push(await profile(calls(mcp, "modern", "modern__echo"), workerdsOf(patchbay.pid())));

  console.log("\nMicroseconds of workerd's CPU time in a warm call, with a modern client and server\n");
  printRow("Spent on", "On a network binding", "Pass-through Worker", "Patchbay");
  printRow("---", "--:", "--:", "--:");
  for (const kind of [...Object.keys(KINDS), "All"]) {
    printRow(kind, ...columns.map((column) => whole(column.get(kind) ?? 0)));
  }
  return [];
}
