// A warm call to an HTTP server: directly, through a bare Worker, through Patchbay and through each peer.
import { ERAS } from "../tests/support/rpc.ts";
import type { Pace } from "./compare.ts";
import { agentWith, kept, startGateway, through } from "./gateway.ts";
import { calls } from "./load.ts";
import { startPassThrough } from "./pass-through.ts";
import { comparePaths, judge, type Path } from "./paths.ts";
import { startPeers } from "./peers/index.ts";
import type { Verdict } from "./report.ts";
import { startUpstream } from "./upstream.ts";

const TARGET_RATIO = 0.8;
const TOOLS = 20;

export async function measureCalls(pace: Pace): Promise<Verdict[]> {
  await using cleanUp = new AsyncDisposableStack();
  const modern = await kept(cleanUp, startUpstream("modern", TOOLS));
  const legacy = await kept(cleanUp, startUpstream("legacy", TOOLS));

  async function passThrough(label: string, by: Parameters<typeof startPassThrough>[1]): Promise<Path> {
    const { url, pids } = await kept(cleanUp, startPassThrough(modern.url, by));
    return { label, workload: { ...calls({ url, key: "" }, "modern", "echo"), pids } };
  }
  const bare = [
    await passThrough("Pass-through Worker", "fetch"),
    await passThrough("Pass-through Worker, on a network binding", "env.NETWORK.fetch"),
  ];
  const direct = { label: "The upstream, directly", workload: calls({ url: modern.url, key: "" }, "modern", "echo") };

  const patchbay = await startGateway(cleanUp);
  const mcp = await agentWith(patchbay, { modern: { url: modern.url }, legacy: { url: legacy.url } });
  const ours = ERAS.flatMap((client) =>
    ERAS.map((server) =>
      through(patchbay, `${client} client, ${server} server`, calls(mcp, client, `${server}__echo`)),
    ),
  );
  const peers = await startPeers(cleanUp, { url: legacy.url, toolCount: TOOLS }, "calls");

  const results = await comparePaths("A warm HTTP call", [...bare, direct, ...ours, ...peers], pace);
  const claim = "An HTTP call in the slowest pairing of eras";
  return [
    ...bare.map((path) => judge(results, claim, ours, path, TARGET_RATIO)),
    ...peers.map((path) => judge(results, claim, ours, path, 1)),
  ];
}
