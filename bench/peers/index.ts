// The other gateways. Read a new version's source for what it fetches or reports before you pin it.
import { calls, listings, measure, type Workload } from "../load.ts";
import { CONNECTIONS, type Path } from "../paths.ts";
import { contextForge } from "./context-forge.ts";
import { install } from "./install.ts";
import { mcpHub } from "./mcp-hub.ts";
import { type Backend, openSite, type Peer } from "./peer.ts";
import type { Session } from "./sessions.ts";
import { supergateways } from "./supergateway.ts";

type Kind = "calls" | "listings";

async function startPeer(cleanUp: AsyncDisposableStack, peer: Peer, backend: Backend, kind: Kind): Promise<Workload> {
  const site = openSite(cleanUp);
  const { endpoint, tool, openSession, sharesSession } = await peer.start(await install(peer.package), site, backend);
  const sessions: Session[] = [];
  const count = sharesSession || kind === "listings" ? 1 : CONNECTIONS;
  while (sessions.length < count) sessions.push(cleanUp.use(await openSession()));

  const workload: Workload = {
    ...(kind === "calls" ? calls(endpoint, "legacy", tool) : listings(endpoint, "legacy", backend.toolCount)),
    send: (body, id, connection) => (sessions[connection % count] as Session).send(body, id),
    pids: site.pids,
  };
  // A session's first call may open another to the upstream.
  await measure(workload, count, { count });
  return workload;
}

/** One that fails, now or under load, is reported with the cause and has no figures. */
export async function startPeers(cleanUp: AsyncDisposableStack, wanted: Backend, kind: Kind): Promise<Path[]> {
  const paths: Path[] = [];
  for (const peer of [mcpHub, ...supergateways, contextForge]) {
    const backend = peer.isStdioOnly ? { toolCount: wanted.toolCount } : wanted;
    const label = `${peer.label}, ${backend.url ? "HTTP" : "stdio"} server`;
    const onFailure = (error: unknown): undefined => void console.log(`\n${label} is not measured. ${error}`);
    const workload = await startPeer(cleanUp, peer, backend, kind).catch(onFailure);
    paths.push({ label, workload: workload && { ...workload, onFailure } });
  }
  return paths;
}
