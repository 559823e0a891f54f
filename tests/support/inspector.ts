import { EventEmitter, once } from "node:events";
import { WebSocket } from "undici";
import type { Json } from "./patchbay.ts";

export type Inspector = Disposable & {
  ask(method: string, params?: object): Promise<Json>;
  /** The parameters of each event of this kind so far. */
  heard(method: string): Json[];
};

const PATIENCE_MS = 60_000;

/** Miniflare takes one client at a time, and turns the next away until it has seen the last one go. */
async function connect(port: number, signal = AbortSignal.timeout(PATIENCE_MS)): Promise<WebSocket> {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/core:user:patchbay`);
  const verdict = Promise.race([once(socket, "message"), once(socket, "close")]);
  await once(socket, "open", { signal });
  socket.send(JSON.stringify({ id: 0, method: "Runtime.getIsolateId" }));
  const [{ type }] = await verdict;
  return type === "message" ? socket : connect(port, signal);
}

/** Attaches to the Worker of a Patchbay that has `WORKER_INSPECTOR_PORT`. Meanwhile the Worker is slower. */
export async function inspect(port: number): Promise<Inspector> {
  const socket = await connect(port);
  const answers = new EventEmitter();
  const events: Json[] = [];
  let lastId = 0;
  socket.addEventListener("message", ({ data }) => {
    const message = JSON.parse(data);
    if (message.id === undefined) events.push(message);
    else answers.emit(String(message.id), message);
  });
  return {
    async ask(method, params) {
      socket.send(JSON.stringify({ id: ++lastId, method, params }));
      const answer = once(answers, String(lastId), { signal: AbortSignal.timeout(PATIENCE_MS) });
      const [{ result, error }] = await answer.catch(() => [{ error: { message: "no answer came" } }]);
      if (error) throw new Error(`The inspector failed at ${method}: ${error.message}`);
      return result;
    },
    heard: (method) => events.filter((event) => event.method === method).map(({ params }) => params),
    [Symbol.dispose]: () => socket.close(),
  };
}
