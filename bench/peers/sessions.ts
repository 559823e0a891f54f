// Legacy sessions over the two transports that the peers offer, with as little work in the client as can be.
import { createParser } from "eventsource-parser";
import { Client, type Dispatcher, Pool } from "undici";
import { type Endpoint, frame } from "../../tests/support/rpc.ts";
import { headersFor, PATIENCE_MS, textOf } from "../load.ts";

export type Session = AsyncDisposable & { send(body: string, id: number): Promise<string> };

const clientInfo = { name: "bench", version: "1" };
const HELLO = frame("legacy", "initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo }, 0);
const INITIALIZED = JSON.stringify({ jsonrpc: "2.0", method: "notifications/initialized" });
const TIMEOUTS = { headersTimeout: PATIENCE_MS, bodyTimeout: PATIENCE_MS, keepAliveTimeout: 600_000 };

/** Streamable HTTP. One request at a time stays on one connection, and so with the process that has the session. */
export async function openStreamable(endpoint: Endpoint, connections?: number): Promise<Session> {
  const { origin, pathname: path } = new URL(endpoint.url);
  const pool = new Pool(origin, { ...TIMEOUTS, connections });
  const headers = { ...headersFor(endpoint), ...HELLO.headers };
  const post = (body: string): Promise<Dispatcher.ResponseData> =>
    pool.request({ path, method: "POST", headers, body });

  const welcome = await post(JSON.stringify(HELLO.message));
  await textOf(welcome);
  Object.assign(headers, { "mcp-session-id": welcome.headers["mcp-session-id"] });
  await textOf(await post(INITIALIZED));
  return { send: (body) => post(body).then(textOf), [Symbol.asyncDispose]: () => pool.destroy() };
}

/** The transport of 2024-11-05: requests are posted, and their answers come on one stream. */
export async function openSse(endpoint: Endpoint): Promise<Session> {
  const { origin, pathname } = new URL(endpoint.url);
  const [listener, pool] = [new Client(origin, { bodyTimeout: 0 }), new Pool(origin, TIMEOUTS)];
  const headers = headersFor(endpoint);
  const waiting = new Map<number | "endpoint", (data: string) => void>();

  function awaitEvent(key: number | "endpoint"): Promise<string> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`No answer came for ${key}.`)), PATIENCE_MS).unref();
      waiting.set(key, (data) => {
        clearTimeout(timer);
        waiting.delete(key);
        resolve(data);
      });
    });
  }
  // Parsing a whole answer here would count against the peer's time.
  const parser = createParser({
    onEvent: ({ event, data }) =>
      waiting.get(event === "endpoint" ? event : Number(/"id":(\d+)/.exec(data)?.[1]))?.(data),
  });

  const { body: stream } = await listener.request({ path: pathname, method: "GET", headers });
  const announced = awaitEvent("endpoint");
  stream
    .setEncoding("utf8")
    .on("data", parser.feed)
    .on("error", () => {});
  const path = await announced;
  const post = (body: string): Promise<string> => pool.request({ path, method: "POST", headers, body }).then(textOf);
  const send: Session["send"] = async (body, id) => (await Promise.all([awaitEvent(id), post(body)]))[0];

  await send(JSON.stringify(HELLO.message), 0);
  await post(INITIALIZED);
  return { send, [Symbol.asyncDispose]: async () => void (await Promise.all([listener.destroy(), pool.destroy()])) };
}
