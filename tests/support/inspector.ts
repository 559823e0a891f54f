import { EventEmitter, once } from "node:events";
import { WebSocket } from "undici";
import type { Json } from "./patchbay.ts";

export type Inspector = Disposable & {
  ask(method: string, params?: object): Promise<Json>;
  /** The parameters of each event of this kind so far. */
  heard(method: string): Json[];
};

const PATIENCE_MS = 60_000;

/** Attaches to the Worker of a Patchbay that has `WORKER_INSPECTOR_PORT`. Meanwhile the Worker is slower. */
export async function inspect(port: number): Promise<Inspector> {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/core:user:patchbay`);
  const answers = new EventEmitter();
  const events: Json[] = [];
  let lastId = 0;
  socket.addEventListener("message", ({ data }) => {
    const message = JSON.parse(data);
    if (message.id === undefined) events.push(message);
    else answers.emit(String(message.id), message);
  });
  await once(socket, "open", { signal: AbortSignal.timeout(PATIENCE_MS) });
  return {
    async ask(method, params) {
      socket.send(JSON.stringify({ id: ++lastId, method, params }));
      const [{ result, error }] = await once(answers, String(lastId), { signal: AbortSignal.timeout(PATIENCE_MS) });
      if (error) throw new Error(`The inspector refused ${method}: ${error.message}`);
      return result;
    },
    heard: (method) => events.filter((event) => event.method === method).map(({ params }) => params),
    [Symbol.dispose]: () => socket.close(),
  };
}
