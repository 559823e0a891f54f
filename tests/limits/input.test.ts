// The limits on requests, servers and records, each at its value and far above.
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openMiniflare } from "../../cli/launcher/miniflare.ts";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import { patchbayForThisFile } from "../support/setup.ts";
import { temporaryFolder } from "../support/stdio.ts";
import { CLIENTS } from "./clients.ts";
import { COUNTS } from "./counts.ts";
import { NOT_OF_INPUT, TESTED_ELSEWHERE } from "./elsewhere.ts";
import { EXECUTIONS } from "./executions.ts";
import { REQUESTS } from "./requests.ts";
import { SERVERS } from "./servers.ts";
import { runTrials } from "./trial.ts";
import { WORKSPACES } from "./workspaces.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open", APPROVAL_WAIT_SECONDS: "0" });

const TRIALS = { ...REQUESTS, ...SERVERS, ...EXECUTIONS, ...WORKSPACES, ...COUNTS, ...CLIENTS };

test("every limit has a trial or a test, or a reason to have neither", () => {
  const placed = [...[TRIALS, TESTED_ELSEWHERE].flatMap(Object.keys), ...NOT_OF_INPUT];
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

runTrials(patchbay, { ...REQUESTS, ...SERVERS, ...COUNTS, ...CLIENTS });
