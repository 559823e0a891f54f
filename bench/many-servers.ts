// A warm call in a large organization, against the same call in one with a single server.
import { bareClient, withTools } from "../tests/support/rpc.ts";
import type { Pace } from "./compare.ts";
import { agentWith, kept, startGateway, through } from "./gateway.ts";
import { calls } from "./load.ts";
import { comparePaths, judge, type Path } from "./paths.ts";
import type { Verdict } from "./report.ts";
import { startUpstream } from "./upstream.ts";

const TARGET_RATIO = 0.9;
const SERVERS = 500;
const TOOLS_EACH = 20;

export async function measureManyServers(pace: Pace): Promise<Verdict[]> {
  await using cleanUp = new AsyncDisposableStack();
  const { url } = await kept(cleanUp, startUpstream("modern", TOOLS_EACH));

  /** Each has a Patchbay of its own, so that the small one shares neither the heap nor the health checks. */
  async function withServers(count: number, label: string): Promise<Path> {
    const patchbay = await startGateway(cleanUp);
    const servers = Array.from({ length: count }, (_, index) => [`server-${index}`, { url }]);
    const mcp = await agentWith(patchbay, Object.fromEntries(servers));
    // A client lists before it calls, which brings every catalog into memory.
    const listed = await bareClient("modern", withTools(mcp, "all")).serverTools();
    if (listed.length !== count * TOOLS_EACH) throw new Error(`${count} servers offer ${listed.length} tools.`);
    return through(patchbay, label, calls(mcp, "modern", `server-${count - 1}__echo`));
  }
  const many = await withServers(SERVERS, "500 servers and 10,000 tools");
  const one = await withServers(1, "one server");

  const results = await comparePaths("A warm call among many servers", [one, many], pace);
  return [judge(results, "A call among 500 servers", [many], one, TARGET_RATIO)];
}
