// A warm call to a stdio server.
import { root } from "../cli/launcher/paths.ts";
import type { Pace } from "./compare.ts";
import { agentWith, kept, startGateway, through } from "./gateway.ts";
import { calls } from "./load.ts";
import { comparePaths, judge } from "./paths.ts";
import { startPeers } from "./peers/index.ts";
import type { Verdict } from "./report.ts";
import { startUpstream } from "./upstream.ts";

const TARGET_RATIO = 0.7;
const TOOLS = 20;

export async function measureStdio(pace: Pace): Promise<Verdict[]> {
  await using cleanUp = new AsyncDisposableStack();
  const { url } = await kept(cleanUp, startUpstream("legacy", TOOLS));
  const patchbay = await startGateway(cleanUp);
  const program = { command: "node", args: ["bench/stdio-upstream.ts", String(TOOLS)], cwd: root };
  const mcp = await agentWith(patchbay, {
    http: { url },
    stdio: { type: "stdio", ...program, mounts: [{ path: root, readOnly: true }] },
  });
  const http = through(patchbay, "HTTP server", calls(mcp, "modern", "http__echo"));
  const stdio = through(patchbay, "stdio server", calls(mcp, "modern", "stdio__echo"));
  const peers = await startPeers(cleanUp, { toolCount: TOOLS }, "calls");

  const results = await comparePaths("A warm stdio call", [http, stdio, ...peers], pace);
  const contextForge = peers.filter(({ label }) => label.startsWith("ContextForge"));
  return [
    judge(results, "A stdio call", [stdio], http, TARGET_RATIO),
    ...contextForge.map((path) => judge(results, "A stdio call", [stdio], path, 1)),
  ];
}
