import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { anyText, chunkSizes, inChunks, madeOf, mutated, outcomeOf, seeded } from "../../tests/support/fuzz.ts";
import { limits, MEBIBYTE } from "../platform/limits.ts";
import { carriesMessage, EventReader, parseServerMessage } from "./events.ts";
import { UpstreamFailure } from "./failures.ts";

function streamOf(chunks: (string | Uint8Array)[]): Response {
  const remaining = chunks.values();
  return new Response(
    new ReadableStream({
      pull(controller) {
        const { done, value } = remaining.next();
        if (done) controller.close();
        else controller.enqueue(Buffer.from(value));
      },
    }),
  );
}

async function dataOf(reader: EventReader): Promise<string[]> {
  const data: string[] = [];
  for (let event = await reader.next(); event !== undefined; event = await reader.next()) data.push(event.data);
  return data;
}

test("events come out whole and in order, wherever the bytes are cut", async () => {
  const texts = fc.array(fc.string({ unit: "grapheme", minLength: 1 }), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(
      texts,
      fc.constantFrom("\n", "\r\n", "\r"),
      fc.integer({ min: 1, max: 60 }),
      async (data, end, size) => {
        const bytes = Buffer.from(data.map((text) => `: comment${end}data: ${text}${end}${end}`).join(""));
        const count = Math.ceil(bytes.length / size);
        const chunks = Array.from({ length: count }, (_, at) => bytes.subarray(at * size, (at + 1) * size));
        expect(await dataOf(new EventReader(streamOf(chunks)))).toEqual(data);
      },
    ),
    seeded(),
  );
});

test.each([
  ["joins the lines of one event", "data: a\ndata: b\n\n", ["a\nb"]],
  ["drops an event that the stream ends in", "data: a\n\ndata: b\n", ["a"]],
  ["skips a byte order mark", "\ufeffdata: a\n\n", ["a"]],
])("%s", async (_name, text, expected) => {
  expect(await dataOf(new EventReader(streamOf([text])))).toEqual(expected);
});

test("remembers how to resume, but not from an event that never ended", async () => {
  const reader = new EventReader(streamOf(["id: 1\nretry: 250\ndata: \n\n", "data: a\n\n", "id: 2\ndata: b"]));
  await dataOf(reader);
  expect(reader).toMatchObject({ lastEventId: "1", retryMs: 250 });
});

describe("the limit on results", () => {
  const mebibytes = Array<string>(limits.resultBytes / MEBIBYTE + 1).fill("x".repeat(MEBIBYTE));

  test("fails an event that never ends", async () => {
    const reading = new EventReader(streamOf(["data: ", ...mebibytes])).next();
    await expect(reading).rejects.toMatchObject({ code: "too_large", mayHaveRun: true });
  });

  test("counts each event apart", async () => {
    const reader = new EventReader(streamOf(mebibytes.flatMap((text) => ["data: ", text, "\n\n"])));
    expect(await dataOf(reader)).toHaveLength(mebibytes.length);
  });

  test("does not count keep-alives towards the next event", async () => {
    const stream = streamOf([...mebibytes.map((text) => `:${text}\n\n`), "data: a\n\n"]);
    expect(await dataOf(new EventReader(stream))).toEqual(["a"]);
  });

  test.each([-7, -6, -5])("never loses the event after one that ends %i bytes from it", async (offset) => {
    const stream = streamOf([`data: ${"x".repeat(limits.resultBytes + offset)}\n`, "\n", "data: next\n\n"]);
    expect((await dataOf(new EventReader(stream, () => {}))).at(-1)).toBe("next");
  });

  test("on a shared stream, skips the event, reports both its ends, and reads on", async () => {
    const skipped: string[] = [];
    const stream = streamOf(["data: first", ...mebibytes, "last\r\n", "\r\ndata: next\n\n"]);
    expect(await dataOf(new EventReader(stream, (edges) => skipped.push(edges)))).toEqual(["next"]);
    expect(skipped).toEqual([expect.stringMatching(/^data: firstx{1,2000}last\s+$/)]);
  });
});

test.each([
  [{ data: "{}" }, true],
  [{ event: "message", data: "{}" }, true],
  [{ event: "ping", data: "{}" }, false],
  [{ data: " \n" }, false],
])("%j carries a message: %s", (event, expected) => {
  expect(carriesMessage(event)).toBe(expected);
});

test.each([
  ["malformed JSON", "{", "not_mcp"],
  ["a batch", '[{"jsonrpc":"2.0","id":1,"result":{}}]', "not_mcp"],
  ["deep JSON", "[".repeat(limits.nesting + 1), "too_large"],
])("%s from a server is a failure after which the call may have run", (_name, text, code) => {
  expect(() => parseServerMessage(text)).toThrow(expect.objectContaining({ code, mayHaveRun: true }));
});

/** https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation */
function byTheStandard(stream: string): [type: string, data: string][] {
  const events: [string, string][] = [];
  let [type, data] = ["", ""];
  for (const line of stream
    .replace(/^\uFEFF/, "")
    .split(/\r\n|\r|\n/)
    .slice(0, -1)) {
    const [, field, value = ""] = /^([^:]*)(?:: ?(.*))?$/s.exec(line) ?? [];
    if (field === "event") type = value;
    if (field === "data") data += `${value}\n`;
    if (line !== "") continue;
    if (data !== "") events.push([type || "message", data.slice(0, -1)]);
    [type, data] = ["", ""];
  }
  return events;
}

test("any stream gives the events that the standard says, wherever the bytes are cut", async () => {
  const fields = ["data: ", "data:", "data", "event: ", "id: ", "retry: 5", ":", " ", "é😀", "\0", "\u2028", "\uFEFF"];
  const streams = madeOf([...fields, "data: a\n", "\n", "\n\n", "\r", "\r\n"], 30);
  const property = fc.asyncProperty(streams, chunkSizes, async (stream, sizes) => {
    // The decoder skips one byte order mark, and the parser a second, which does no harm.
    fc.pre(!stream.startsWith("\uFEFF\uFEFF"));
    const reader = new EventReader(streamOf(inChunks(stream, sizes)));
    const events: string[][] = [];
    for (let each = await reader.next(); each; each = await reader.next())
      events.push([each.event ?? "message", each.data]);
    expect(events).toEqual(byTheStandard(stream));
  });
  await fc.assert(property, seeded(300));
});

test("a damaged message is read as JSON.parse reads it, or is a failure that does not quote it", () => {
  const id = fc.oneof(fc.nat(), anyText);
  const messages = fc
    .oneof(
      fc.record({ id, result: fc.constant({ key: "hunter2", list: [1, null] }) }),
      fc.record({ id, error: fc.constant({ code: -1, message: "hunter2" }) }),
      fc.record({ id, method: anyText, params: fc.constant({ key: "hunter2" }) }, { requiredKeys: ["method"] }),
    )
    .map((fields) => JSON.stringify({ jsonrpc: "2.0", ...fields }));
  const property = fc.property(fc.oneof(messages, mutated(messages)), (text) => {
    const { value, refusal } = outcomeOf(() => parseServerMessage(text), UpstreamFailure);
    if (refusal) return void expect(refusal.message).not.toContain("hunter2");
    const { method, params = {}, result, error } = JSON.parse(text);
    expect(value).toMatchObject(method === undefined ? { reply: error ? { error } : { result } } : { method, params });
  });
  fc.assert(property, seeded(500));
});
