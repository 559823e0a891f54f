// The Worker's JavaScript heap, through workerd's inspector.
import { on, once } from "node:events";
import { WebSocket } from "undici";
import { freePort } from "../cli/launcher/ports.ts";
import { type Json, type Patchbay, startPatchbay } from "../tests/support/patchbay.ts";

export type Inspected = Patchbay & {
  /** Bytes in the heap and in array buffers, garbage included. Locally, Durable Objects share this heap. */
  heapBytes(): Promise<number>;
  /** The same after a full garbage collection. */
  liveHeapBytes(): Promise<number>;
};

/** Connects for one question only, since an attached inspector slows the Worker and keeps what it logs. */
async function ask(port: number, method: string): Promise<Json> {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/core:user:patchbay`);
  const signal = AbortSignal.timeout(60_000);
  try {
    await once(socket, "open", { signal });
    socket.send(JSON.stringify({ id: 1, method }));
    for await (const [{ data }] of on(socket, "message", { signal })) {
      const { id, result, error } = JSON.parse(data);
      if (error) throw new Error(`The inspector refused ${method}: ${error.message}`);
      if (id === 1) return result;
    }
  } finally {
    socket.close();
  }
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
    await ask(port, "HeapProfiler.collectGarbage");
    return heapBytes();
  }
  return Object.assign(patchbay, { heapBytes, liveHeapBytes });
}
