// Every end-to-end test runs under fixtures/limit-meter.mjs. These show that it fires, and load what the others do not.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listen } from "./fixtures/http.ts";
import { startRawServer } from "./fixtures/raw-server.ts";
import { breachesIn, LIMIT_METER, startPatchbay } from "./support/patchbay.ts";
import { forThisTest } from "./support/setup.ts";
import { temporaryFolder } from "./support/stdio.ts";
import { storedRows, writeStored } from "./support/stored.ts";

/** Gives the Worker routes that go up to a limit, or past it, before the meter is put on. */
const EXCESSES = `
  const times = (count, work) => Promise.all(Array.from({ length: count }, work));
  const excesses = {
    async queries(env, count) { while (count--) await env.DB.prepare("select 1").first(); },
    batches: (env, count) => times(count, () => env.DB.batch([env.DB.prepare("select 1")])),
    connections: (env, count) => times(count, (_, at) => [
      () => env.FILES.head("any"),
      () => env.HEALTH_MONITOR.getByName("any").readings(),
      () => env.ANY_NETWORK.fetch(env.PUBLIC_URL + "/healthz"),
      () => fetch(env.PUBLIC_URL + "/healthz"),
    ][at % 4]()),
    // Those that have been called off count too, and take no time.
    async subrequests(env, count) {
      while (count--) await fetch(env.PUBLIC_URL, { signal: AbortSignal.abort() }).catch(() => {});
    },
    row: (env, bytes) => env.DB.prepare("update users set name = ?, email = ? where 0")
      .bind("é".repeat(500_000), "e".repeat(bytes - 1_000_000)).run(),
    object: (env, bytes) => env.HEALTH_MONITOR.getByName("any").keep(bytes),
  };
  export default function (bundle) {
    const serve = bundle.default.fetch;
    bundle.HealthMonitor.prototype.keep = function (bytes) {
      this.ctx.storage.sql.exec("select length(?)", "e".repeat(bytes));
    };
    bundle.default.fetch = async (request, env, context) => {
      const [, name, amount] = /excess\\/(\\w+)\\/(\\d+)/.exec(request.url) ?? [];
      if (!name) return serve(request, env, context);
      await excesses[name](env, Number(amount));
      return new Response();
    };
    meter(bundle);
  }`;

test("the meter lets a limit be reached, and fails the test that passes it", async () => {
  const meter = readFileSync(LIMIT_METER, "utf8").replace("export default ", "");
  const WORKER_INSTRUMENT = join(temporaryFolder({ "meter.js": meter + EXCESSES }), "meter.js");
  const patchbay = await startPatchbay({ env: { WORKER_INSTRUMENT }, setUp: false });
  const statuses = new Set();
  const limits = { queries: 1000, batches: 6, connections: 6, subrequests: 10_000, row: 2_000_000, object: 2_000_000 };
  for (const [name, limit] of Object.entries(limits)) {
    for (const amount of [limit, limit + 1])
      statuses.add((await patchbay.api("GET", `/api/excess/${name}/${amount}`)).status);
  }
  await expect(patchbay.stop()).rejects.toThrow("would breach Cloudflare's limits");
  expect([...statuses]).toEqual([200]);
  expect(breachesIn(patchbay.output())).toEqual([
    "more than 1000 D1 queries in GET /api/excess/queries/1001",
    "more than 6 open connections in GET /api/excess/batches/7",
    "more than 6 open connections in GET /api/excess/connections/7",
    "more than 10000 subrequests in GET /api/excess/subrequests/10001",
    "more than 2000000 bytes in a row in GET /api/excess/row/2000001",
    "more than 2000000 bytes in a row in HealthMonitor.keep",
  ]);
});

test("a tick of cron takes a share of each backlog, within the limits", async () => {
  const patchbay = await forThisTest(startPatchbay());
  const many =
    "from members, (with recursive r(n) as (select 1 union all select n + 1 from r limit 300) select n from r)";
  writeStored(
    patchbay,
    `insert into executions (id, root_id, organization_id, member_id, kind, title, status, created_at, expires_at)
      select 'old' || n, 'old' || n, organization_id, id, 'agent', '', 'completed', 0, 1 ${many};
    insert into retired_logins (id, revoke) select 'login' || n, 0 ${many};
    insert into bundles (id, organization_id, original_name, entry, candidate_entries, uploaded_at, expires_at)
      select 'bundle' || n, organization_id, '', '', '[]', 0, 1 ${many};`,
  );
  await patchbay.restart();
  const left = () => ["executions", "retired_logins", "bundles"].map((table) => storedRows(patchbay)[table].length);
  await expect.poll(() => Math.max(...left()), { timeout: 45_000, interval: 500 }).toBeLessThanOrEqual(250);
  expect(Math.min(...left())).toBeGreaterThan(0);
  expect(breachesIn(patchbay.output())).toEqual([]);
});

test("an import of servers that hang takes no more connections than it has, and the rest are tested all the same", async () => {
  const patchbay = await forThisTest(startPatchbay());
  const [hung, sound] = [await forThisTest(listen(() => {})), await forThisTest(startRawServer())];
  const entries = Array.from({ length: 4 }, (_, at) => [`hung${at}`, { url: `${hung.url}/${at}` }]);
  const text = JSON.stringify({ mcpServers: { ...Object.fromEntries(entries), sound: { url: sound.url } } });
  const { id } = (await patchbay.api("POST", "/api/mcp/import", { text })).body.servers.at(-1);
  await expect.poll(async () => (await patchbay.api("GET", `/api/mcp/servers/${id}`)).body.status).toBe("connected");
});
