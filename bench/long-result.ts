// Whether a 10 MB result is streamed, and what 20 at once take of the Worker's memory.
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { listen } from "../tests/fixtures/http.ts";
import { type Endpoint, frame } from "../tests/support/rpc.ts";
import { MEBIBYTE } from "../workers/platform/limits.ts";
import { answersOf, type Message } from "./answers.ts";
import { agentWith, kept, SETTINGS } from "./gateway.ts";
import { type Inspected, startInspected } from "./heap.ts";
import { printRow, type Verdict, whole } from "./report.ts";

const AT_ONCE = 20;
const WORKER_MIB = 128e6 / MEBIBYTE;
/** Ten million bytes as JSON, with escapes, and with a character that makes V8 take two bytes for each. */
const LINE = `${'A line of a "large" result. '.repeat(3)}Its end: ✓\n`;
const BULK = LINE.repeat(10e6 / (Buffer.byteLength(JSON.stringify(LINE)) - '""'.length));
const START = Buffer.from(
  `{"result":{"resultType":"complete","content":[{"type":"text","text":${JSON.stringify(BULK)}`,
);
/** The server holds back the end of each result for this long, so that all are open together. */
const HOLD_MS = 4000;

type Way = { accept: string; readsAfterMs: number };

const WAYS: Record<string, Way> = {
  "Clients that read at once": { accept: "application/json, text/event-stream", readsAfterMs: 0 },
  "Clients that are slow to read": { accept: "application/json, text/event-stream", readsAfterMs: HOLD_MS },
  "Clients that take no stream": { accept: "application/json", readsAfterMs: 0 },
};

/** The mebibytes that had arrived when the server was let go. Throws unless the whole result is right. */
async function call(mcp: Endpoint, way: Way, isHeld: () => boolean): Promise<number> {
  const { message, headers } = frame("modern", "tools/call", { name: "long__echo", arguments: {} });
  const { body } = await request(mcp.url, {
    method: "POST",
    body: JSON.stringify(message),
    headers: { ...headers, authorization: `Bearer ${mcp.key}`, "content-type": "application/json", accept: way.accept },
  });
  await sleep(way.readsAfterMs);
  const chunks: Buffer[] = [];
  let early = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    if (isHeld()) early += chunk.length;
  }
  const answer = JSON.parse(/\{.*\}/.exec(Buffer.concat(chunks).toString())?.[0] ?? "{}");
  if (answer.result?.content[0].text !== BULK) throw new Error("A long result did not arrive as it was sent.");
  return early / MEBIBYTE;
}

async function highestHeap(patchbay: Inspected, until: Promise<unknown>): Promise<number> {
  const ended = until.then(() => true);
  let highest = 0;
  do highest = Math.max(highest, await patchbay.liveHeapBytes());
  while (!(await Promise.race([ended, sleep(200, false)])));
  return highest / MEBIBYTE;
}

export async function measureLongResults(): Promise<Verdict[]> {
  await using cleanUp = new AsyncDisposableStack();
  const replyTo = answersOf("modern", 1);
  let release = Promise.resolve();
  const answering = listen(async (incoming, response) => {
    const message: Message = JSON.parse(await text(incoming));
    response.setHeader("content-type", "application/json");
    if (message.method !== "tools/call") return response.end(JSON.stringify(replyTo(message)));
    response.write(START);
    await release;
    return response.end(`}]},"jsonrpc":"2.0","id":"${message.id}"}`);
  });
  const upstream = await kept(cleanUp, answering);
  const patchbay = await kept(cleanUp, startInspected(SETTINGS));
  const mcp = await agentWith(patchbay, { long: { url: upstream.url } });

  console.log(
    `\n${AT_ONCE} results of 10 MB at once, whose last bytes the server holds back for ${HOLD_MS / 1000} s\n`,
  );
  printRow("Case", "MiB that each had by then", "The Worker's highest heap, MiB");
  printRow("---", "--:", "--:");
  printRow("No call", "", whole((await patchbay.liveHeapBytes()) / MEBIBYTE));
  const streamed: { early: number; heap: number }[] = [];
  for (const [label, way] of Object.entries(WAYS)) {
    let isHeld = true;
    release = sleep(HOLD_MS).then(() => {
      isHeld = false;
    });
    const calls = Promise.all(Array.from({ length: AT_ONCE }, () => call(mcp, way, () => isHeld)));
    const heap = await highestHeap(patchbay, calls);
    const early = Math.min(...(await calls));
    printRow(label, early.toFixed(1), whole(heap));
    if (way.accept.includes("event-stream")) streamed.push({ early, heap });
  }

  const early = Math.max(...streamed.map((each) => each.early));
  const heap = Math.max(...streamed.map((each) => each.heap));
  return [
    [`${early.toFixed(1)} MiB of each 10 MB result leave before its last byte arrives, target more than 0`, early > 0],
    [`${AT_ONCE} at once take the heap to ${whole(heap)} MiB, target under ${whole(WORKER_MIB)}`, heap < WORKER_MIB],
  ];
}
