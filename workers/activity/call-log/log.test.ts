import { runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { eq } from "drizzle-orm";
import { afterEach, describe, expect, test, vi } from "vitest";
import { organizations } from "../../accounts/tables.ts";
import { database } from "../../platform/database.ts";
import type { Runtime } from "../../platform/env.ts";
import { withRequestId } from "../../platform/log.ts";
import { DAY_MS, HOUR_MS } from "../../platform/time.ts";
import { activityLogs } from "../tables.ts";
import { flushLeftovers, logCall } from "./buffer.ts";
import type { NewEntry, Series } from "./entry.ts";
import { makeRoom } from "./pruning.ts";
import { type PageQuery, readPage, readSums, type SeriesFilter } from "./reads.ts";
import { scheduleSweep, sweepOverdueLogs } from "./registry.ts";
import { listCalls, openLog, summarizeCalls } from "./views.ts";

const db = database(env);

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function entry(series: Partial<Series> = {}, rest: Partial<NewEntry> = {}): NewEntry {
  const caller = { memberId: "ann", memberName: "Ann", via: "key", viaId: "k", viaName: "K", agentName: null } as const;
  const target = { method: "tools/call", serverId: "s", serverName: "notes", toolName: "read" } as const;
  const end = { decision: "allow", reason: "permitted", isConcealed: 0, outcome: "ok", errorCode: null } as const;
  const measures = {
    durationMs: 10,
    requestBytes: 1,
    responseBytes: 2,
    requestId: null,
    executionId: null,
    payloads: undefined,
  };
  return { at: Date.now(), series: { ...caller, ...target, ...end, ...series }, ...measures, ...rest };
}

async function newLog() {
  const id = crypto.randomUUID();
  const now = new Date();
  await db.insert(organizations).values({ id, name: "Acme", isOperator: false, createdAt: now, updatedAt: now });
  const stub = env.ACTIVITY_LOG.getByName(id);
  const inside = <Result>(work: (storage: DurableObjectStorage) => Result) =>
    runInDurableObject(stub, (_, { storage }) => work(storage));
  return {
    id,
    stub,
    inside,
    add: (entries: NewEntry[]) => stub.append({ id: `${Date.now()} ${Math.random()}`, organizationId: id, entries }),
    list: async () => (await listCalls(await openLog(env, id, undefined), { limit: 10_000 })).page,
    rowsIn: (table: string) => inside(({ sql }) => sql.exec(`select count(*) as n from ${table}`).one().n),
    tables: () => inside(({ sql }) => sql.exec("select name from sqlite_master where name not glob '_cf_*'").toArray()),
    isRegistered: async () => (await db.$count(activityLogs, eq(activityLogs.organizationId, id))) > 0,
  };
}

describe("the buffer", () => {
  const background: Promise<unknown>[] = [];
  const runtime: Runtime = { env, waitUntil: (work) => void background.push(work) };
  const settled = () => Promise.all(background.splice(0));
  const through = (append: (batch: never) => unknown): Runtime => ({
    ...runtime,
    env: { ...env, ACTIVITY_LOG: { getByName: () => ({ append }) } },
  });

  test("sends many calls in one message", async () => {
    const append = vi.fn();
    for (let call = 0; call < 100; call++) logCall(through(append), "acme", entry());
    await settled();
    expect(append.mock.calls.map(([batch]) => batch.entries.length)).toEqual([100]);
  });

  test("tries again, and stores nothing twice when only the answer was lost", async () => {
    vi.spyOn(console, "error").mockImplementation(() => undefined);
    const log = await newLog();
    const append = vi.fn(async (batch) => {
      await log.stub.append(batch);
      if (append.mock.calls.length === 1) throw new Error("Network connection lost");
    });
    logCall(through(append), log.id, entry());
    await settled();
    expect(append).toHaveBeenCalledTimes(2);
    expect(await log.list()).toHaveLength(1);
    expect((await summarizeCalls(await openLog(env, log.id, undefined), "24h")).totals.calls).toBe(1);
  });

  test("is taken over by the next call when a request dies before its flush", async () => {
    const log = await newLog();
    vi.spyOn(scheduler, "wait").mockReturnValueOnce(new Promise(() => undefined));
    logCall({ env, waitUntil: () => undefined }, log.id, entry());
    vi.setSystemTime(Date.now() + 500);
    logCall(runtime, log.id, entry());
    await settled();
    expect(await log.list()).toHaveLength(2);
  });

  test("holds a bounded amount while sending hangs, and sends the newest of it later", async () => {
    const complaints = vi.spyOn(console, "error").mockImplementation(() => undefined);
    const dying = { ...through(() => new Promise(() => undefined)), waitUntil: () => undefined };
    const payloads = { arguments: { text: "x".repeat(30_000), isCut: false }, result: null };
    for (let call = 0; call < 1000; call++) logCall(dying, "acme", entry({}, { payloads, durationMs: call }));
    await scheduler.wait(500);

    const append = vi.fn();
    vi.setSystemTime(Date.now() + 11_000);
    await flushLeftovers(through(append).env);
    const sent = append.mock.calls.flatMap(([batch]) => batch.entries);
    expect(sent.length * 30_000 * 2).toBeLessThan(16 * 2 ** 20);
    expect(sent.at(-1).durationMs).toBe(999);
    expect(complaints).toHaveBeenCalledWith(expect.stringContaining("Gave up on storing calls"));
  });
});

test("orders by time across batches, however many calls share a millisecond", async () => {
  const log = await newLog();
  const at = Date.now() - 1000;
  await log.add([entry({ toolName: "late" }, { at: at + 5 }), entry({}, { at })]);
  await log.add(Array.from({ length: 1500 }, () => entry({}, { at })));
  await log.add([entry({ toolName: "early" }, { at: at - 1 }), entry({}, { at: at + 1 })]);
  const calls = await log.list();
  expect([calls.length, calls[0].toolName, calls.at(-1).toolName]).toEqual([1504, "late", "early"]);
});

test("finds the calls of a request, also by an id that holds no time", async () => {
  const log = await newLog();
  const ids = [withRequestId((id) => id), crypto.randomUUID()];
  await log.add([...ids, null, ...ids].map((requestId) => entry({}, { requestId, at: Date.now() + 5000 })));
  for (const requestId of ids) {
    const { page } = await listCalls(await openLog(env, log.id, undefined), { requestId, limit: 50 });
    expect(page.map((call) => call.requestId)).toEqual([requestId, requestId]);
  }
});

test("sums by bucket and by tool, for all and for one member", async () => {
  const log = await newLog();
  await log.add([
    entry({}, { durationMs: 10 }),
    entry({ outcome: "failed" }, { durationMs: 30 }),
    entry({ memberId: "bob", toolName: "write", outcome: "tool_error" }, { durationMs: 500 }),
    entry({ decision: "deny", outcome: "denied", toolName: "absent" }, { durationMs: 0 }),
    entry({}, { at: Date.now() - 3 * DAY_MS, durationMs: 20 }),
  ]);
  const day = await summarizeCalls(await openLog(env, log.id, undefined), "24h");
  const read = { serverName: "notes", toolName: "read", calls: 2, errors: 1, averageMs: 20, maxMs: 30 };
  const write = { serverName: "notes", toolName: "write", calls: 1, errors: 1, averageMs: 500, maxMs: 500 };
  expect(day).toMatchObject({ totals: { calls: 4, errors: 2, denied: 1, averageMs: 180 }, bucketSeconds: 3600 });
  expect([day.mostUsed, day.slowest]).toEqual([
    [read, write],
    [write, read],
  ]);
  const week = await summarizeCalls(await openLog(env, log.id, "ann"), "7d");
  expect(week.buckets.flatMap(({ calls }, index) => (calls > 0 ? [[index, calls]] : []))).toEqual([
    [15, 1],
    [27, 3],
  ]);
  expect(week.slowest).toMatchObject([{ toolName: "read", calls: 3 }]);
});

describe("a page", async () => {
  /** 20 members use 30 tools, all at the same pace, and the very first call is the only one of its kind. */
  async function logOf(size: number) {
    const log = await newLog();
    const start = Date.now() - size;
    await log.add([entry({ memberId: "m1", serverName: "rare", toolName: "once", outcome: "failed" }, { at: start })]);
    for (let done = 0; done < size; done += 2000) {
      const batch = Array.from({ length: 2000 }, (_, index) => {
        const [call, tool] = [done + index, Math.floor((done + index) / 20) % 30];
        const series = { memberId: `m${call % 20}`, serverName: `s${tool % 3}`, toolName: `t${tool}` };
        return entry(series, { at: start + 1 + call });
      });
      await log.add(batch);
    }
    const counting = <Result>(read: (sql: SqlStorage) => Result) =>
      log.inside(({ sql }) => {
        const cursors: { rowsRead: number }[] = [];
        const exec = (...query: [string]) => cursors[cursors.push(sql.exec(...query)) - 1];
        const result = read({ exec } as SqlStorage);
        return { ...result, rowsRead: cursors.reduce((sum, { rowsRead }) => sum + rowsRead, 0) };
      });
    const page = (filter: SeriesFilter, rest?: Partial<PageQuery>) =>
      counting((sql) => readPage(sql, { filter, fromId: 0, beforeId: Number.MAX_SAFE_INTEGER, limit: 50, ...rest }));
    return { page, counting, middle: (start + size / 2) * 1000 };
  }
  const [small, large] = [await logOf(12_000), await logOf(60_000)];

  test.each<[SeriesFilter, number]>([
    [{}, 50],
    [{ outcome: "ok" }, 50],
    [{ memberId: "m3" }, 50],
    [{ serverName: "s1" }, 50],
    [{ toolName: "t7" }, 50],
    [{ memberId: "m3", serverName: "s1", outcome: "ok" }, 50],
    [{ outcome: "failed" }, 1],
    [{ memberId: "m1", serverName: "rare" }, 1],
    [{ serverName: "s1", toolName: "t0" }, 0],
    [{ memberId: "m2", outcome: "failed" }, 0],
  ])("for %j reads no more rows in a log five times the size", async (filter, length) => {
    for (const isDeep of [false, true]) {
      const [few, many] = await Promise.all(
        [small, large].map((log) => log.page(filter, isDeep ? { beforeId: log.middle } : {})),
      );
      expect(many.entries).toEqual(Array(length).fill(expect.objectContaining(filter)));
      expect(many.rowsRead).toBeLessThanOrEqual(few.rowsRead * 1.5);
      expect(many.rowsRead).toBeLessThan(8000);
    }
  });

  test("of a broad filter goes on where its bounded look ended, and misses nothing", async () => {
    const log = await newLog();
    const at = Date.now() - 20_000;
    await log.add(Array.from({ length: 600 }, (_, n) => entry({ toolName: `t${n}`, outcome: "failed" }, { at })));
    await log.add(Array.from({ length: 11_000 }, (_, n) => entry({}, { at: at + 1 + n })));
    const reader = await openLog(env, log.id, undefined);
    const lengths: number[] = [];
    let cursor: string | undefined;
    do {
      const { page, nextCursor } = await listCalls(reader, { outcome: "failed", limit: 500, cursor });
      lengths.push(page.length);
      cursor = nextCursor;
    } while (cursor);
    expect(lengths).toEqual([0, 0, 500, 100]);
  });

  test("and a summary reads roll-ups, not entries", async () => {
    const { rowsRead } = await large.counting((sql) => readSums(sql, { memberId: undefined, fromHour: 0 }));
    expect(rowsRead).toBeLessThan(10_000);
  });
});

describe("retention", () => {
  const payloads = { arguments: { text: "x".repeat(1000), isCut: false }, result: null };

  test("hides at once what a lowered setting expires, and the alarm deletes it in rounds", async () => {
    const log = await newLog();
    const old = { at: Date.now() - 3 * DAY_MS, payloads };
    await log.add([...Array.from({ length: 4500 }, () => entry({ memberName: "Gone" }, old)), entry({}, old), entry()]);
    await expect.poll(log.isRegistered).toBe(true);
    await db.update(organizations).set({ activityRetentionDays: 2 }).where(eq(organizations.id, log.id));
    expect(await log.list()).toHaveLength(1);
    expect((await summarizeCalls(await openLog(env, log.id, undefined), "7d")).totals.calls).toBe(1);

    await runDurableObjectAlarm(log.stub);
    const rows = () => Promise.all(["calls", "payloads", "series", "hours"].map(log.rowsIn));
    await expect.poll(rows, { timeout: 15_000 }).toEqual([1, 0, 1, 1]);
  });

  test("cron revives a lost alarm", async () => {
    const log = await newLog();
    await log.add([entry()]);
    await expect.poll(log.isRegistered).toBe(true);
    await log.add([entry({}, { at: Date.now() - 31 * DAY_MS })]);
    await log.inside((storage) => storage.deleteAlarm());
    await scheduleSweep(env, log.id, new Date(Date.now() - HOUR_MS));
    await sweepOverdueLogs(env);
    expect(await log.rowsIn("calls")).toBe(1);
    expect(await log.inside((storage) => storage.getAlarm())).toBeGreaterThan(Date.now());
  });

  test("the oldest entries give way at the cap", async () => {
    const log = await newLog();
    const at = Date.now() - 10_000;
    await log.add(Array.from({ length: 5000 }, (_, n) => entry({}, { at: at + n, durationMs: n, payloads })));
    await log.inside(({ sql }) => makeRoom(sql, sql.databaseSize * 0.8));
    const calls = await log.list();
    expect([calls[0].durationMs, calls.at(-1).durationMs]).toEqual([4999, 2000]);
  });

  test("cron empties the log of a deleted organization, and a late batch is wiped too", async () => {
    const log = await newLog();
    await log.add([entry()]);
    await expect.poll(log.isRegistered).toBe(true);
    await db.batch([
      scheduleSweep(env, log.id, new Date(0)),
      db.delete(organizations).where(eq(organizations.id, log.id)),
    ]);
    await sweepOverdueLogs(env);
    expect([await log.tables(), await log.isRegistered()]).toEqual([[], false]);

    await log.add([entry()]);
    await expect.poll(log.tables, { timeout: 15_000 }).toEqual([]);
    expect(await log.inside((storage) => storage.getAlarm())).toBeNull();
  });
});
