import { afterEach, expect, test, vi } from "vitest";
import { limits } from "../platform/limits.ts";
import { watchOver } from "./watch.ts";

afterEach(() => void vi.useRealTimers());

async function watched() {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const watch = watchOver({ name: "local", send: async () => new Response(readable) });
  const { body } = await watch.fetch("unused");
  const [writer, reader] = [writable.getWriter(), body?.getReader()];
  return { watch, writer, reader };
}

test("silence is counted from the last bytes, and is worth another try", async () => {
  vi.useFakeTimers();
  const { watch, writer, reader } = await watched();
  const almost = limits.modelSilenceSeconds * 1000 - 1;
  vi.advanceTimersByTime(almost);
  await Promise.all([writer.write(new Uint8Array(1)), reader?.read()]);
  vi.advanceTimersByTime(almost);
  expect(watch.signal.aborted).toBe(false);
  vi.advanceTimersByTime(1);
  expect(watch.signal.reason).toMatchObject({ kind: "passing", message: expect.stringContaining("sent nothing") });
});

test("a stream that does not stop is ended", async () => {
  const { watch, writer, reader } = await watched();
  await Promise.all([writer.write(new Uint8Array(limits.modelStreamBytes)), reader?.read()]);
  expect(watch.signal.aborted).toBe(false);
  void writer.write(new Uint8Array(1));
  void reader?.read();
  await vi.waitUntil(() => watch.signal.aborted);
  expect(watch.signal.reason).toMatchObject({ kind: "lasting", message: expect.stringContaining("longer than") });
  watch.end();
});
