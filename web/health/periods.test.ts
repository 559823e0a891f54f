import { afterEach, expect, test, vi } from "vitest";
import { last24Hours, last30Days } from "./periods.ts";

const hour = (at: string, fields = {}) => ({
  at,
  upSeconds: 3600,
  downSeconds: 0,
  averageMs: 10,
  slowestMs: 20,
  ...fields,
});

afterEach(() => vi.unstubAllEnvs());

test("a day is the viewer's own, even one of 25 hours", () => {
  vi.stubEnv("TZ", "America/New_York");
  const first = Date.parse("2026-10-31T04:00:00Z");
  const hours = Array.from({ length: 52 }, (_, index) => hour(new Date(first + index * 3_600_000).toISOString()));
  const days = last30Days(hours, new Date("2026-11-02T07:30:00Z"));
  expect(days.slice(-4).map(({ upSeconds }) => upSeconds / 3600)).toEqual([0, 24, 25, 3]);
});

test("an average weighs each hour by its checked time, and leaves out those without a measurement", () => {
  vi.stubEnv("TZ", "UTC");
  const hours = [
    hour("2026-03-10T01:00:00Z"),
    hour("2026-03-10T02:00:00Z", { upSeconds: 1200, downSeconds: 2400, averageMs: 50, slowestMs: 90 }),
    hour("2026-03-10T03:00:00Z", { averageMs: null, slowestMs: null }),
  ];
  const now = new Date("2026-03-10T04:10:00Z");
  expect(last30Days(hours, now).at(-1)).toMatchObject({ averageMs: 20, slowestMs: 90, downSeconds: 2400 });
  const averages = last24Hours(hours, now).map(({ averageMs }) => averageMs);
  expect(averages.slice(-5)).toEqual([null, 10, 50, null, null]);
});
