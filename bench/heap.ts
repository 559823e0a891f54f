// The Worker's JavaScript heap, through workerd's inspector.
import { freePort } from "../cli/launcher/ports.ts";
import { inspect } from "../tests/support/inspector.ts";
import { type Json, type Patchbay, startPatchbay } from "../tests/support/patchbay.ts";

export type Inspected = Patchbay & {
  inspectorPort: number;
  /** Bytes in the heap and in array buffers, garbage included. Locally, Durable Objects share this heap. */
  heapBytes(): Promise<number>;
  /** The same after a full garbage collection. */
  liveHeapBytes(): Promise<number>;
};

/** Connects for one question only, since an attached inspector slows the Worker and keeps what it logs. */
async function ask(port: number, method: string): Promise<Json> {
  using inspector = await inspect(port);
  return await inspector.ask(method);
}

/** As `startPatchbay`, with the inspector on a loopback port. */
export async function startInspected(env: Record<string, string> = {}): Promise<Inspected> {
  const port = await freePort();
  const patchbay = await startPatchbay({ env: { ...env, WORKER_INSPECTOR_PORT: String(port) } });

  async function heapBytes(): Promise<number> {
    const { usedSize, backingStorageSize = 0 } = await ask(port, "Runtime.getHeapUsage");
    return usedSize + backingStorageSize;
  }
  async function liveHeapBytes(): Promise<number> {
    // V8 collects in a task, and workerd runs those only when the Worker has a request.
    const nudges = setInterval(() => void fetch(`${patchbay.url}/healthz`, { method: "HEAD" }), 100);
    await ask(port, "HeapProfiler.collectGarbage").finally(() => clearInterval(nudges));
    return heapBytes();
  }
  return Object.assign(patchbay, { inspectorPort: port, heapBytes, liveHeapBytes });
}
