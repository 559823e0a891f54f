// Patchbay as the comparisons run it: behind an agent's key, with the rate limit counting and the call log on.
import { addAgent, keyOfAgent } from "../tests/support/agents.ts";
import { type Patchbay, startPatchbay } from "../tests/support/patchbay.ts";
import { treeOf } from "../tests/support/process-list.ts";
import type { Endpoint } from "../tests/support/rpc.ts";
import type { Workload } from "./load.ts";
import type { Path } from "./paths.ts";

/** One key makes more calls here than the default allows. */
export const SETTINGS = { RATE_LIMIT_PER_MINUTE: "1000000000" };

/** By then the last calls have reached the call log. */
export const LOG_FLUSH_MS = 300;

export async function kept<T extends { stop(): Promise<unknown> }>(
  cleanUp: AsyncDisposableStack,
  starting: Promise<T>,
): Promise<T> {
  return cleanUp.adopt(await starting, async (started) => void (await started.stop()));
}

export function startGateway(cleanUp: AsyncDisposableStack): Promise<Patchbay> {
  return kept(cleanUp, startPatchbay({ env: SETTINGS }));
}

/** Adds the servers and an agent that has them, and returns that agent's endpoint with a key that is bound to it. */
export async function agentWith(patchbay: Patchbay, servers: Record<string, object>): Promise<Endpoint> {
  for (const [name, fields] of Object.entries(servers)) {
    await patchbay.addServer({ name, protection: "secure", ...fields });
  }
  const { name } = await addAgent(patchbay, { externalMcpServers: Object.keys(servers) });
  const { url, key } = await keyOfAgent(patchbay, patchbay, name, `/mcp/agents/${name}`);
  return { url, key };
}

export function through(patchbay: Patchbay, how: string, workload: Workload): Path {
  return {
    label: `Patchbay, ${how}`,
    workload: { ...workload, pids: () => treeOf(patchbay.pid()), settleMs: LOG_FLUSH_MS },
  };
}
