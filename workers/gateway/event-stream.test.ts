import { expect, onTestFinished, test, vi } from "vitest";
import { EventStream, STALLED_AFTER_MS } from "./event-stream.ts";

test("what is said during a message in parts follows it", async () => {
  const stream = new EventStream(() => {});
  const reading = stream.response.text();
  await stream.sendPart("[1,");
  stream.send("later");
  await stream.sendPart("2");
  stream.endParts("]");
  stream.close();
  expect(await reading).toBe(":\n\ndata: [1,2]\nevent: message\n\nevent: message\ndata: later\n\n");
});

test("a client that stops reading holds up a part only for a while, and then counts as gone", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const onGone = vi.fn();
  const stream = new EventStream(onGone);
  const sending = stream.sendPart("unread");
  await vi.advanceTimersByTimeAsync(STALLED_AFTER_MS - 1);
  expect(onGone).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  await sending;
  expect(onGone).toHaveBeenCalledOnce();
  await stream.response.body?.cancel();
});
