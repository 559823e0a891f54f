// `npm run bench:search -- <folder>`. docs/performance.md describes the folder and the method.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { startRawServer } from "../tests/fixtures/raw-server.ts";
import { startPatchbay } from "../tests/support/patchbay.ts";
import { bareClient, type Endpoint, endpoint, withTools } from "../tests/support/rpc.ts";
import { fullName } from "../workers/catalog/names.ts";
import { baselineOver } from "./baseline.ts";
import { costInCalls, PACE_OPTIONS, Pace } from "./compare.ts";
import { calls, searches } from "./load.ts";
import { printMachine, printRow, printVerdicts, type Verdict } from "./report.ts";
import { startUpstream } from "./upstream.ts";

const TARGET_PERCENT = 5;
const TARGET_CALLS_PER_SEARCH = 5;
const DEPTHS = [1, 5];

const Tool = z.looseObject({ name: z.string(), description: z.string().optional() });
const Catalog = z.object({ servers: z.array(z.object({ name: z.string(), tools: z.array(Tool) })) });
const Query = z.object({
  set: z.string(),
  query: z.string(),
  expected: z.array(z.object({ server: z.string(), tool: z.string() })),
});

/** With the full names that each method found, best first. */
type Answered = z.infer<typeof Query> & { patchbay: string[]; baseline: string[] };

function hitRate(answered: Answered[], method: "patchbay" | "baseline", depth: number): number {
  const hits = answered.filter((each) =>
    each.expected.some(({ server, tool }) => each[method].slice(0, depth).includes(fullName(server, tool))),
  );
  return (100 * hits.length) / answered.length;
}

function compareRankings(all: Answered[]): Verdict[] {
  printRow("Set", "Queries", ...DEPTHS.flatMap((depth) => [`hit@${depth}`, "Baseline"]));
  printRow("---", "--:", ...DEPTHS.flatMap(() => ["--:", "--:"]));
  return [...Map.groupBy(all, ({ set }) => set)].map(([set, answered]) => {
    const rates = DEPTHS.map((depth) => [hitRate(answered, "patchbay", depth), hitRate(answered, "baseline", depth)]);
    printRow(set, String(answered.length), ...rates.flat().map((rate) => rate.toFixed(1)));
    return [`At least the baseline on ${set}`, rates.every(([ours = 0, baseline = 0]) => ours >= baseline)];
  });
}

async function compareListings(mcp: Endpoint): Promise<Verdict> {
  const list = async (label: string, target: Endpoint): Promise<number> => {
    const { text, body } = await bareClient("modern", target).request("tools/list");
    printRow(label, String(body.result.tools.length), String(Buffer.byteLength(text)));
    return Buffer.byteLength(text);
  };
  console.log();
  printRow("Listing", "Definitions", "Bytes");
  printRow("---", "--:", "--:");
  const percent = (100 * (await list("Deferred", mcp))) / (await list("Full", withTools(mcp, "all")));
  return [`The deferred listing is ${percent.toFixed(1)}%, target under ${TARGET_PERCENT}%`, percent < TARGET_PERCENT];
}

async function measureSearch(folder: string, pace: Pace): Promise<Verdict[]> {
  // npm runs a script in the package's folder, and says where it was started.
  const read = (file: string): string => readFileSync(resolve(process.env.INIT_CWD ?? "", folder, file), "utf8");
  const { servers } = Catalog.parse(JSON.parse(read("catalog.json")));
  const queries = read("queries.jsonl")
    .trim()
    .split("\n")
    .map((line) => Query.parse(JSON.parse(line)));
  const tools = servers.flatMap(({ name, tools }) => tools.map((tool) => ({ ...tool, server: name })));

  await using cleanUp = new AsyncDisposableStack();
  const patchbay = cleanUp.adopt(await startPatchbay({ env: { RATE_LIMIT_PER_MINUTE: "0" } }), (it) => it.stop());
  for (const { name, tools } of servers) {
    const { url } = cleanUp.adopt(await startRawServer({ tools }), (it) => it.stop());
    await patchbay.addServer({ name, url });
  }
  const mcp = endpoint(patchbay);
  const listed = await bareClient("modern", withTools(mcp, "all")).tools();
  const builtIn = listed.filter(({ name }) => name.startsWith("patchbay__")).length;
  console.log(`${listed.length - builtIn} of ${tools.length} tools offered, and ${builtIn} built-in ones\n`);

  const baseline = baselineOver(tools);
  const answered: Answered[] = [];
  for (const each of queries) {
    const { result } = await bareClient("modern", mcp).call("ToolSearch", { query: each.query });
    answered.push({
      ...each,
      patchbay: result.structuredContent.tools.map((tool: { fullName: string }) => tool.fullName),
      baseline: baseline(each.query).map(({ server, name }) => fullName(server, name)),
    });
  }
  const verdicts = [...compareRankings(answered), await compareListings(mcp)];

  // Added only now, so that it is in neither the rankings nor the listings.
  const echo = cleanUp.adopt(await startUpstream("modern", 1), (it) => it.stop());
  await patchbay.addServer({ name: "bench", url: echo.url });
  const counted = answered.map(({ query, patchbay }) => ({ query, found: patchbay.length }));
  const searching = searches(mcp, "modern", counted);
  const cost = await costInCalls(pace, calls(mcp, "modern", "bench__echo"), "A warm search", searching);
  const claim = `A search costs ${cost.toFixed(1)} calls, target at most ${TARGET_CALLS_PER_SEARCH}`;
  return [...verdicts, [claim, cost <= TARGET_CALLS_PER_SEARCH]];
}

const { values, positionals } = parseArgs({ options: PACE_OPTIONS, allowPositionals: true });
if (positionals[0] === undefined) {
  console.error("Name a folder that holds catalog.json and queries.jsonl: npm run bench:search -- <folder>");
  process.exit(2);
}
printMachine();
printVerdicts(await measureSearch(positionals[0], Pace.parse(values)));
