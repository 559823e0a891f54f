// Every limit, at its value and far above, in a Patchbay whose heap is as small as a production isolate's.
import { readFileSync } from "node:fs";
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { openMiniflare } from "../cli/launcher/miniflare.ts";
import { limits, MEBIBYTE } from "../workers/platform/limits.ts";
import { COUNTS } from "./limits/counts.ts";
import { NOT_OF_INPUT, TESTED_ELSEWHERE, UNTRIED } from "./limits/elsewhere.ts";
import { EXECUTIONS } from "./limits/executions.ts";
import { REQUESTS } from "./limits/requests.ts";
import { SERVERS } from "./limits/servers.ts";
import type { LimitName, Trial } from "./limits/trial.ts";
import { patchbayForThisFile } from "./support/setup.ts";
import { temporaryFolder } from "./support/stdio.ts";

/** Past this, V8 ends workerd. Array buffers are outside the heap, though Cloudflare counts them too. */
vi.stubEnv("MINIFLARE_WORKERD_V8_FLAGS", "--max-old-space-size=128 --max-semi-space-size=4");
afterAll(() => void vi.unstubAllEnvs());
const patchbay = await patchbayForThisFile({ SIGNUP: "open", APPROVAL_WAIT_SECONDS: "0" });

const TRIALS = { ...REQUESTS, ...SERVERS, ...EXECUTIONS, ...COUNTS };

test("every limit has a trial or a test, or a reason to have neither", () => {
  const placed = [...[TRIALS, TESTED_ELSEWHERE, UNTRIED].flatMap(Object.keys), ...NOT_OF_INPUT];
  const durations = Object.keys(limits).filter((name) => name.endsWith("Seconds") && !placed.includes(name));
  expect([...placed, ...durations].sort()).toEqual(Object.keys(limits).sort());
  for (const [file, title] of Object.values(TESTED_ELSEWHERE))
    expect(readFileSync(file, "utf8"), file).toContain(title);
});

test("the cap on the heap holds", async () => {
  const script = `export default { fetch(request) {
    const length = Number(new URL(request.url).pathname.slice(1));
    return Response.json(Array.from({ length }, () => Array(${MEBIBYTE / 8}).fill(0.5)).length);
  } }`;
  const miniflare = await openMiniflare(temporaryFolder(), { modules: true, script });
  onTestFinished(() => miniflare.dispose().catch(() => undefined));
  const hold = async (mebibytes: number) => (await miniflare.dispatchFetch(`http://127.0.0.1/${mebibytes}`)).json();
  expect(await hold(100)).toBe(100);
  await expect(hold(160)).rejects.toThrow();
});

describe.each(Object.entries(TRIALS))("%s", (name, given) => {
  const limit = limits[name as LimitName];
  const inWords = name.endsWith("Bytes") ? `${limit / MEBIBYTE} MiB` : `${limit}`;
  const { attempt, above = 10 * limit, says = inWords }: Trial = "attempt" in given ? given : { attempt: given };

  // A trial that ended workerd must not take the next with it.
  beforeEach(() =>
    patchbay
      .api("GET", "/api/me")
      .catch(() => patchbay.restart())
      .then(() => undefined),
  );

  test("is taken whole", async () => {
    expect(await attempt(patchbay, limit)).toBeUndefined();
  });

  test(`is named in the refusal of ${above}`, async () => {
    expect(await attempt(patchbay, above)).toContain(says);
  });
});
