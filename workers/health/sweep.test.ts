import { runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { History } from "./history.ts";
import { wakeDueMonitors } from "./sweep.ts";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const START = Date.UTC(2100, 0, 1);

beforeAll(async () => {
  await env.DB.exec(`insert into organizations (id, name, is_operator, created_at, updated_at) values ('o', 'O', 1, 0, 0)
    insert into users (id, name, email, email_verified, created_at, updated_at) values ('u', 'U', 'u@example.com', 0, 0, 0)
    insert into members values ('o', 'm', 'u', 0, 0, 'owner')`);
});
beforeEach(async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: START });
  await env.DB.exec("delete from servers; delete from notifications");
});
afterEach(() => vi.useRealTimers());

/** Overdue, and without a valid URL, so that a check fails at once and connects to nothing. */
async function addServers(prefix: string, count: number, { enabled = 1, interval = null } = {}) {
  const ids = Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
  await env.DB.prepare(
    `insert into servers (organization_id, id, owner_id, name, enabled, type, auth_type, header_keys, connection_version,
      protection, disabled_tools, sharing, test_status, server_info, tool_count, issues_no_refresh_token, created_at,
      updated_at, check_interval_seconds)
    select 'o', value, 'm', value, ?, 'http', 'none', '[]', 1, 'secure', '[]', '"private"', 'connected', '{}', 0, 0, 0, 0, ?
    from json_each(?)`,
  )
    .bind(enabled, interval, JSON.stringify(ids))
    .run();
}

function withRecordedWakes(settings = {}) {
  const seen = { wakes: [], open: 0, peak: 0 };
  async function wake(id, _ticket, at) {
    seen.peak = Math.max(seen.peak, ++seen.open);
    await Promise.resolve(seen.wakes.push({ id, at }));
    seen.open--;
    if (id === "broken-0") throw new Error("This object is overloaded.");
  }
  return {
    seen,
    tick: () => wakeDueMonitors({ ...env, ...settings, HEALTH_MONITOR: { getByName: () => ({ wake }) } }),
  };
}

test("an hour of ticks checks each server at its interval, spread out, five at a time", async () => {
  await addServers("usual", 500);
  await addServers("broken", 1);
  await addServers("often", 1, { interval: 60 });
  await addServers("off", 1, { enabled: 0 });
  const { seen, tick } = withRecordedWakes();
  vi.spyOn(console, "error").mockImplementation(() => undefined);
  for (let minute = 0; minute < 60; minute++) {
    vi.setSystemTime(START + minute * MINUTE);
    await tick();
  }

  const timesOf = Map.groupBy(seen.wakes, ({ id }) => id);
  const gapsOf = (id) =>
    new Set(timesOf.get(id).flatMap(({ at }, index, all) => (index > 1 ? at - all[index - 1].at : [])));
  expect([timesOf.size, seen.peak]).toEqual([502, 5]);
  expect(["usual-7", "broken-0", "often-0"].map(gapsOf)).toEqual(
    [5, 5, 1].map((minutes) => new Set([minutes * MINUTE])),
  );
  const perTenSeconds = Map.groupBy(seen.wakes, ({ at }) => Math.floor((at - START) / 10_000));
  const busiest = (from, to) =>
    Math.max(...[...perTenSeconds].flatMap(([slot, all]) => (slot >= from && slot < to ? all.length : [])));
  expect([busiest(0, 6) < 120, busiest(60, 360) < 35]).toEqual([true, true]);
});

test("a shorter default holds from the next tick", async () => {
  await addServers("usual", 1);
  await withRecordedWakes().tick();
  const { seen, tick } = withRecordedWakes({ HEALTH_INTERVAL_SECONDS: "2" });
  await tick();
  expect(seen.wakes).toEqual([{ id: "usual-0", at: START }]);
});

function alarmOf(monitor) {
  const nextAlarm = () => runInDurableObject(monitor, (_, state) => state.storage.getAlarm());
  async function ring() {
    vi.setSystemTime(await nextAlarm());
    await runDurableObjectAlarm(monitor);
    return env.DB.prepare("select test_status, (select count(*) from notifications) as told from servers").first();
  }
  return { nextAlarm, ring };
}

test("doubled and overlapping ticks make one check, which a second confirms, and one notification", async () => {
  await addServers("dying", 1);
  const monitor = env.HEALTH_MONITOR.getByName("dying-0");
  const { nextAlarm, ring } = alarmOf(monitor);
  await Promise.all([wakeDueMonitors(env), wakeDueMonitors(env)]);
  expect(await ring()).toEqual({ test_status: "connected", told: 0 });
  expect((await nextAlarm()) - Date.now()).toBe(15_000);
  // As a tick that died before it could put the server off.
  await env.DB.exec("update servers set check_due_at = 0");
  await wakeDueMonitors(env);
  expect(await ring()).toEqual({ test_status: "failed", told: 1 });
  expect((await nextAlarm()) - Date.now()).toBe(DAY);

  await env.DB.exec("delete from servers");
  vi.setSystemTime(await nextAlarm());
  await runDurableObjectAlarm(monitor);
  expect([await nextAlarm(), (await monitor.readings()).checks]).toEqual([null, []]);
});

test("a check that is prompted while a test is still on record follows that test", async () => {
  await addServers("tested", 1);
  await env.DB.exec("insert into startups values ('o', 'tested-0', 's', 'm', 'test', 0)");
  const monitor = env.HEALTH_MONITOR.getByName("tested-0");
  const { ring } = alarmOf(monitor);
  await monitor.prompt("tested-0", "failure");
  await ring();
  await env.DB.exec("delete from startups");
  await ring();
  expect([await ring(), Date.now() - START]).toEqual([{ test_status: "failed", told: 1 }, 30_000]);
});

test("history weighs checks by time, leaves unwatched time out, and keeps thirty days", async () => {
  await runInDurableObject(env.HEALTH_MONITOR.getByName("history"), (_, { storage }) => {
    const history = new History(storage.sql);
    const add = (at, durationMs) => history.add({ isUp: durationMs !== null, durationMs }, START + at, 5 * MINUTE);
    add(0, 10);
    add(30 * MINUTE, 30);
    add(35 * MINUTE, null);
    add(10 * HOUR, 50);
    expect(history.read(START + DAY)).toMatchObject({
      uptime: 40 / 45,
      hours: [
        { upSeconds: 2100, downSeconds: 300, averageMs: 20, slowestMs: 30 },
        { upSeconds: 300, downSeconds: 0 },
      ],
    });
    for (let hour = 1; hour <= 40 * 24; hour++) add(10 * HOUR + hour * HOUR, 1);
    const count = (table) => storage.sql.exec(`select count(*) as rows from ${table}`).one().rows;
    expect([count("hours"), count("checks")]).toEqual([30 * 24 + 1, 120]);
  });
});
