// The Worker's JavaScript heap, through workerd's inspector.
import { freePort } from "../cli/launcher/ports.ts";
import { inspect } from "../tests/support/inspector.ts";
import { type Patchbay, startPatchbay } from "../tests/support/patchbay.ts";

export type Inspected = Patchbay & {
  inspectorPort: number;
  /** Bytes in the heap and in array buffers, after a full garbage collection. Locally, Durable Objects share this heap. */
  liveHeapBytes(): Promise<number>;
};

/** As `startPatchbay`, with the inspector on a loopback port. */
export async function startInspected(env: Record<string, string> = {}): Promise<Inspected> {
  const port = await freePort();
  const patchbay = await startPatchbay({ env: { ...env, WORKER_INSPECTOR_PORT: String(port) } });

  /** Connects for one reading only, since an attached inspector slows the Worker and keeps what it logs. */
  async function liveHeapBytes(): Promise<number> {
    using inspector = await inspect(port);
    // V8 collects in a task, and workerd runs those only when the Worker has a request.
    using _nudges = setInterval(() => void fetch(`${patchbay.url}/healthz`, { method: "HEAD" }), 100);
    await inspector.ask("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize = 0 } = await inspector.ask("Runtime.getHeapUsage");
    return usedSize + backingStorageSize;
  }
  return Object.assign(patchbay, { inspectorPort: port, liveHeapBytes });
}
