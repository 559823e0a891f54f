import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyText, chunkSizes, inChunks, mutated, outcomeOf, seeded } from "../../tests/support/fuzz.ts";
import { limits } from "../../workers/platform/limits.ts";
import { readIncoming } from "./incoming.ts";

async function read(text: string, sizes: number[]) {
  const [stream, seen] = [Readable.from(inChunks(text, sizes)), [] as object[]];
  readIncoming(stream, {
    onMessage: ({ text }) => void seen.push({ sent: text }),
    onRefusal: (reply) => void seen.push({ refused: JSON.parse(reply).id }),
  });
  await finished(stream);
  return seen;
}

const ids = fc.oneof(fc.integer(), anyText);

test("each line that is JSON is sent on as it is and each other is refused, wherever the input is cut", async () => {
  const requests = ids.map((id) => JSON.stringify({ jsonrpc: "2.0", id, method: "ping" }));
  const lines = fc.array(fc.oneof(requests, mutated(requests)));
  const property = fc.asyncProperty(lines, fc.constantFrom("\n", "\r\n"), chunkSizes, async (written, end, sizes) => {
    const text = written.join(end).toWellFormed();
    const expected = text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean)
      .map((line) => (outcomeOf(() => JSON.parse(line), SyntaxError).refusal ? { refused: null } : { sent: line }));
    expect(await read(text, sizes)).toEqual(expected);
  });
  await fc.assert(property, seeded(200));
});

test("a request that cannot be read is refused under its own id, and never under one from its parameters", async () => {
  const deep = JSON.parse("[".repeat(limits.nesting) + "]".repeat(limits.nesting));
  const orders = fc.shuffledSubarray(["jsonrpc", "id", "method", "params"], { minLength: 4 });
  const property = fc.asyncProperty(ids, orders, fc.boolean(), async (id, order, isDecoyLast) => {
    const params = isDecoyLast ? { deep, id: "decoy" } : { id: "decoy", deep };
    const fields = { jsonrpc: "2.0", id, method: "tools/call", params };
    const line = JSON.stringify(Object.fromEntries(order.map((key) => [key, fields[key]])));
    expect(await read(line, [4096])).toEqual([{ refused: id }]);
  });
  await fc.assert(property, seeded(200));
});
