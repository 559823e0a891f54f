// A whole `tools/list`, timed to its last byte.
import { bareClient, ERAS, withTools } from "../tests/support/rpc.ts";
import type { Pace } from "./compare.ts";
import { agentWith, kept, startGateway, through } from "./gateway.ts";
import { listings } from "./load.ts";
import { comparePaths, judge } from "./paths.ts";
import { startPeers } from "./peers/index.ts";
import type { Verdict } from "./report.ts";
import { startUpstream } from "./upstream.ts";

const TOOLS = 1000;

export async function measureListing(pace: Pace): Promise<Verdict[]> {
  await using cleanUp = new AsyncDisposableStack();
  const { url } = await kept(cleanUp, startUpstream("legacy", TOOLS));
  const patchbay = await startGateway(cleanUp);
  const mcp = withTools(await agentWith(patchbay, { bench: { url } }), "all");
  const builtIn = await bareClient("modern", mcp).tools("patchbay__");
  const ours = ERAS.map((era) => through(patchbay, `${era} client`, listings(mcp, era, TOOLS + builtIn.length)));
  const peers = await startPeers(cleanUp, { url, toolCount: TOOLS }, "listings");

  const claim = "A list of 1,000 tools";
  const results = await comparePaths(claim, [...ours, ...peers], { ...pace, seconds: pace.seconds / 2 }, 1);
  return peers.map((path) => judge(results, `${claim}, by p50`, ours, path, 1, "medianMs"));
}
