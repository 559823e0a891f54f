import { root } from "../cli/launcher/paths.ts";
import { startPatchbay } from "../tests/support/patchbay.ts";
import { bareClient, ERAS, endpoint, withTools } from "../tests/support/rpc.ts";
import { costInCalls, medianOf, type Pace, ratios, summary } from "./compare.ts";
import { calls, interleave, listings, median, type Workload } from "./load.ts";
import { startPassThrough } from "./pass-through.ts";
import { printRow, type Verdict } from "./report.ts";
import { startUpstream } from "./upstream.ts";

const CONNECTIONS = 16;
const TARGET_RATIO = 0.7;
const TARGET_STDIO_RATIO = 0.6;
const LISTED_TOOLS = 1000;
const TARGET_CALLS_PER_LIST = 10;

/** The first workload is the baseline. */
async function compareThroughput(pace: Pace, workloads: Record<string, Workload>): Promise<number[]> {
  console.log(`\nCalls at ${CONNECTIONS} connections\n`);
  const all = await interleave(Object.values(workloads), { connections: CONNECTIONS, ...pace });
  printRow("Path", "Calls/s", "Median ms", "Ratio to the first");
  printRow("---", "--:", "--:", "--:");
  return Object.keys(workloads).map((label, index) => {
    const series = all[index] ?? [];
    const relative = ratios(series, all[0] ?? [], "perSecond");
    printRow(
      label,
      medianOf(series, "perSecond").toFixed(0),
      medianOf(series, "medianMs").toFixed(2),
      summary(relative),
    );
    return median(relative);
  });
}

export async function measureCalls(pace: Pace): Promise<Verdict[]> {
  await using cleanUp = new AsyncDisposableStack();
  function kept<T extends { stop(): Promise<void> }>(started: T): T {
    return cleanUp.adopt(started, () => started.stop());
  }

  // Together they offer the listed tools, so calls are measured with a catalog of that size too.
  const modern = kept(await startUpstream("modern", LISTED_TOOLS / 2));
  const legacy = kept(await startUpstream("legacy", LISTED_TOOLS / 2));
  const passThrough = kept(await startPassThrough(modern.url, "fetch"));
  const leanPassThrough = kept(await startPassThrough(modern.url, "env.NETWORK.fetch"));
  const patchbay = kept(await startPatchbay({ env: { RATE_LIMIT_PER_MINUTE: "0" } }));
  await patchbay.addServer({ name: "modern", url: modern.url, protection: "secure" });
  await patchbay.addServer({ name: "legacy", url: legacy.url, protection: "secure" });
  const mcp = endpoint(patchbay);

  console.log(`\nMedians of ${pace.rounds} interleaved rounds of ${pace.seconds} s, with the range in brackets`);

  const workloads: Record<string, Workload> = {
    "Bare pass-through Worker": calls({ ...mcp, url: passThrough.url }, "modern", "echo"),
    "The same, on a network binding": calls({ ...mcp, url: leanPassThrough.url }, "modern", "echo"),
    "The upstream, directly": calls({ ...mcp, url: modern.url }, "modern", "echo"),
  };
  for (const client of ERAS) {
    for (const server of ERAS) {
      workloads[`Patchbay, ${client} client, ${server} server`] = calls(mcp, client, `${server}__echo`);
    }
  }
  const [, leanRatio = Number.NaN, , ...patchbayRatios] = await compareThroughput(pace, workloads);
  const lowestRatio = Math.min(...patchbayRatios);
  const everything = withTools(mcp, "all");
  const builtIn = await bareClient("modern", everything).tools("patchbay__");
  const listCost = await costInCalls(
    pace,
    calls(mcp, "modern", "modern__echo"),
    `A list of ${LISTED_TOOLS} tools`,
    listings(everything, "modern", LISTED_TOOLS + builtIn.length),
  );

  const stdio = { type: "stdio", command: "node", args: ["bench/stdio-upstream.ts"], cwd: root };
  await patchbay.addServer({ name: "stdio", ...stdio, mounts: [{ path: root, readOnly: true }], protection: "secure" });
  const [, stdioRatio = Number.NaN] = await compareThroughput(pace, {
    "Patchbay, HTTP server": calls(mcp, "modern", "legacy__echo"),
    "Patchbay, stdio server": calls(mcp, "modern", "stdio__echo"),
  });

  console.log(
    `\nAgainst the pass-through on a network binding, the lowest ratio is ${(lowestRatio / leanRatio).toFixed(2)}`,
  );
  return [
    [`Lowest ratio ${lowestRatio.toFixed(2)}, target at least ${TARGET_RATIO}`, lowestRatio >= TARGET_RATIO],
    [`Stdio ratio ${stdioRatio.toFixed(2)}, target at least ${TARGET_STDIO_RATIO}`, stdioRatio >= TARGET_STDIO_RATIO],
    [
      `A list costs ${listCost.toFixed(1)} calls, target at most ${TARGET_CALLS_PER_LIST}`,
      listCost <= TARGET_CALLS_PER_LIST,
    ],
  ];
}
