import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyText, chunkSizes, inChunks, seeded } from "../../tests/support/fuzz.ts";
import { readLines } from "./lines.ts";
import { Log } from "./log.ts";

async function logOf(text: string, secrets: string[], chunkBytes = 65_536) {
  const bytes = Buffer.from(text);
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, at) =>
    bytes.subarray(at * chunkBytes, (at + 1) * chunkBytes),
  );
  const [log, stream] = [new Log(), Readable.from(chunks)];
  log.follow(stream, "stderr", secrets);
  await finished(stream);
  return log;
}
const textsOf = (log: Log) => log.lines().map(({ text }) => text);

test("lines and secrets survive being cut into chunks anywhere", async () => {
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 40 }), async (chunkBytes) => {
    const log = await logOf("größe ✓\r\n\nkey=sécret-value\nno end", ["sécret-value"], chunkBytes);
    expect(textsOf(log)).toEqual(["größe ✓", "key=[secret]", "no end"]);
  });
  await fc.assert(property, seeded(30));
});

test("no part of a secret shows where a long line is cut", async () => {
  const secret = "Q".repeat(999).concat("Z");
  for (const padding of [0, 1500, 1990]) {
    const [text] = textsOf(await logOf(`${"-".repeat(padding)}${secret.repeat(100)}\n`, [secret]));
    expect(text).toMatch(/^[^QZ]*…$/);
  }
});

test("a flood keeps only its last lines", async () => {
  const texts = textsOf(await logOf(Array.from({ length: 10_000 }, (_, n) => `line ${n}`).join("\n"), []));
  expect([texts.length, texts.at(-1)]).toEqual([200, "line 9999"]);
});

test("last words are the error, without its stack", async () => {
  const log = await logOf("Error: No token\n    at start (/app/index.js:1:1)\n\nNode.js v24.0.0\n", []);
  expect(log.lastWords()).toBe('It printed: "Error: No token"');
  log.add("runner", "Starting the process.");
  expect(log.lastWords()).toBe("It printed nothing.");
});

test("any output is the same lines wherever it is cut, and of one that is too long, its two ends", async () => {
  const [maxBytes, edgeBytes] = [20, 8];
  const property = fc.asyncProperty(fc.array(anyText), chunkSizes, async (parts, sizes) => {
    const text = parts.join("\n").toWellFormed();
    const [stream, seen] = [Readable.from(inChunks(text, sizes)), [] as string[][]];
    const note = (...pieces: string[]) => void seen.push(pieces);
    readLines(stream, { maxBytes, edgeBytes, onLine: note, onOverlong: note });
    await finished(stream);
    const lines = (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => Buffer.from(line.replace("\n", "")));
    const kept = lines.map((line) =>
      line.length > maxBytes ? [line.subarray(0, edgeBytes), line.subarray(-edgeBytes)] : [line],
    );
    expect(seen).toEqual(kept.map((pieces) => pieces.map(String)));
  });
  await fc.assert(property, seeded(300));
});
