import { setTimeout as sleep } from "node:timers/promises";
import { addOrganization, type TestMember } from "../tests/support/members.ts";
import { type Patchbay, startPatchbay } from "../tests/support/patchbay.ts";
import { bareClient, endpoint } from "../tests/support/rpc.ts";
import { callLogOf } from "../tests/support/stored.ts";
import { median } from "./load.ts";
import { printRow, type Verdict } from "./report.ts";

const SMALL = 10_000;
const LARGE = 1_000_000;
const PAGE = 50;
const REQUESTS = 200;
/** What counts as "as fast", on a machine with some noise. */
const TARGET_RATIO = 1.5;
const SPAN_MS = 20 * 86_400_000;

type Log = { owner: TestMember; middle: number };

/** Each query, and the entries that its page must hold. */
const PAGES: Record<string, (log: Log) => [query: string, entries: number]> = {
  "The newest": () => ["", PAGE],
  "Halfway down": ({ middle }) => [`cursor=${middle}`, PAGE],
  "One member's": () => ["member=member-3", PAGE],
  "One server's failures, halfway down": ({ middle }) => [`server=server-0&outcome=failed&cursor=${middle}`, PAGE],
  "The only match": () => ["tool=first", 1],
  "No match, from two common filters": () => ["server=server-1&tool=tool-0", 0],
};

/**
 * A real call sets the log up. The rest is written straight into the object's file, which takes seconds and not
 * minutes: 10 members use 20 tools of 4 servers over 20 days, and a tenth of the calls fail.
 */
async function fillLog(patchbay: Patchbay, entries: number): Promise<Log> {
  const owner = await addOrganization(patchbay);
  await bareClient("modern", { ...endpoint(patchbay), key: owner.apiKey }).call("first");
  await sleep(2000);
  using log = callLogOf(patchbay, owner.id);
  if (log === undefined) throw new Error("The first call was not logged.");
  const firstId = (Date.now() - SPAN_MS) * 1000;
  const step = Math.floor((SPAN_MS * 1000) / entries);
  const numbers = (count: number): string => `with n(i) as (select 0 union all select i + 1 from n limit ${count})`;
  log.exec(`
    update calls set id = ${firstId - 1};
    ${numbers(400)} insert into series (
      seriesId, memberId, memberName, via, method, serverName, toolName, decision, reason, isConcealed, outcome
    ) select 2 + i, 'member-' || (i % 10), 'A member', 'key', 'tools/call', 'server-' || (i / 10 % 4),
      'tool-' || (i / 10 % 20), 'allow', 'permitted', 0, iif(i < 200, 'ok', 'failed') from n;
    ${numbers(entries - 1)} insert into calls (id, seriesId, durationMs, requestBytes, responseBytes, requestId)
      select ${firstId} + i * ${step}, 2 + abs(random() % 200) + iif(i % 10 = 0, 200, 0), 20, 300, 900, hex(randomblob(18))
      from n;
    pragma wal_checkpoint`);
  return { owner, middle: firstId + (entries / 2) * step };
}

async function timePage({ api }: TestMember, query: string, entries: number): Promise<number> {
  const start = performance.now();
  const { body, text } = await api("GET", `/api/activity?limit=${PAGE}&${query}`);
  if (body.length !== entries) throw new Error(`Wrong answer to ?${query}: ${text.slice(0, 300)}`);
  return performance.now() - start;
}

/** Times `GET /api/activity` on a small and a large log in turn, and prints a table. */
export async function measureLog(): Promise<Verdict[]> {
  const patchbay = await startPatchbay({ env: { SIGNUP: "open", RATE_LIMIT_PER_MINUTE: "0" } });
  try {
    const logs = [await fillLog(patchbay, SMALL), await fillLog(patchbay, LARGE)];
    const sizes = [SMALL, LARGE].map((size) => size.toLocaleString("en"));
    console.log(`\nA page of the call log, as the median of ${REQUESTS} requests\n`);
    printRow("Page", ...sizes.map((size) => `ms at ${size}`), "Ratio");
    printRow("---", "--:", "--:", "--:");

    let worst = 0;
    for (const [label, pageOf] of Object.entries(PAGES)) {
      const runs = logs.map((log) => ({ log, times: [] as number[] }));
      for (let request = 0; request < REQUESTS; request++) {
        for (const { log, times } of runs) times.push(await timePage(log.owner, ...pageOf(log)));
      }
      const [few = Number.NaN, many = Number.NaN] = runs.map(({ times }) => median(times));
      printRow(label, ...[few, many, many / few].map((figure) => figure.toFixed(2)));
      worst = Math.max(worst, many / few);
    }
    const claim = `A page at ${sizes[1]} entries takes ${worst.toFixed(2)} of its time at ${sizes[0]}`;
    return [[`${claim}, target at most ${TARGET_RATIO}`, worst <= TARGET_RATIO]];
  } finally {
    await patchbay.stop();
  }
}
