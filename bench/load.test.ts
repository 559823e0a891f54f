import { expect, onTestFinished, test } from "vitest";
import { calls, interleave, listings, type Measurement, measure, median, percentile } from "./load.ts";
import { judge, type Path } from "./paths.ts";
import { startUpstream } from "./upstream.ts";

const NOWHERE = { url: "http://127.0.0.1:1/mcp", key: "" };
const echoOf = (text: string) => ({ content: [{ type: "text", text }] });

test("takes medians and percentiles by value", () => {
  const descending = Array.from({ length: 200 }, (_, index) => 200 - index);
  expect([median([10, 9, 100]), median([4, 1, 3, 2]), median([])]).toEqual([10, 2.5, Number.NaN]);
  expect([50, 99, 100].map((percent) => percentile(descending, percent))).toEqual([100, 198, 200]);
  expect([percentile([7], 99), percentile([], 99)]).toEqual([7, Number.NaN]);
});

test.each([
  ["its own text", { id: 7, result: echoOf("call 7") }, true],
  ["another call's id", { id: 8, result: echoOf("call 7") }, false],
  ["another call's text", { id: 7, result: echoOf("call 8") }, false],
  ["a failed tool", { id: 7, result: { ...echoOf("call 7"), isError: true } }, false],
  ["no content", { id: 7, result: { content: [] } }, false],
  ["an error", { id: 7, error: { code: -32000, message: "data: call 7" } }, false],
])("judges an answer with %s, as JSON or as an event", (_name, message, isRight) => {
  const json = JSON.stringify(message);
  const forms = [json, `data: ${json}\n\n`, `data: {}\n\nevent: message\ndata: ${json}\n\n`];
  expect(forms.map((form) => calls(NOWHERE, "legacy", "echo").isRight(form, 7))).toEqual([isRight, isRight, isRight]);
});

test("fails at a wrong answer, or drops the workload if that is a peer's", async () => {
  const upstream = await startUpstream("modern", 3);
  onTestFinished(upstream.stop);
  const [right, short] = [3, 4].map((count) => listings({ url: upstream.url, key: "" }, "modern", count));
  const pace = { connections: 2, rounds: 2, seconds: 0.01 };
  await expect(measure(short, 2, { count: 5 })).rejects.toThrow("Wrong answer");
  await expect(interleave([right, short], pace)).rejects.toThrow("failed");

  const failures: unknown[] = [];
  const all = await interleave([{ ...short, onFailure: (error) => failures.push(error) }, right], pace);
  expect([all.map(({ length }) => length), failures.length]).toEqual([[0, 2], 1]);
});

test("judges the slowest path round by round, and never beats what was not measured", () => {
  const [fast, slow, peer, failed, absent] = [..."abcde"].map((label): Path => ({ label, workload: undefined }));
  const rounds = (...rates: number[]) => rates.map((rate) => ({ perSecond: rate, medianMs: 1 / rate }) as Measurement);
  const results = new Map([
    [fast, rounds(200, 400, 10)],
    [slow, rounds(90, 180, 10)],
    [peer, rounds(100, 200, 300)],
    [failed, rounds()],
  ]);
  for (const figure of ["perSecond", "medianMs"] as const) {
    const isMet = (ours: Path[], other: Path, target = 1) => judge(results, "", ours, other, target, figure)[1];
    expect([isMet([fast], peer), isMet([fast, slow], peer), isMet([fast, slow], peer, 0.8)]).toEqual([
      true,
      false,
      true,
    ]);
    expect([isMet([fast], failed), isMet([fast], absent)]).toEqual([undefined, undefined]);
  }
});
