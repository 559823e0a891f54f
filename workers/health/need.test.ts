import { expect, test } from "vitest";
import { needOf } from "./need.ts";

const due = {
  intervalMs: 100,
  isPrompted: false,
  isHealthy: true,
  hasOpenIncident: false,
  sinceListingMs: 100,
  sinceGoodCallMs: Infinity,
};

test.each([
  ["a quiet server", {}, "check"],
  ["a recent good call", { sinceGoodCallMs: 49 }, "saved"],
  ["an older good call", { sinceGoodCallMs: 50 }, "check"],
  ["good calls for twelve intervals", { sinceGoodCallMs: 0, sinceListingMs: 1200 }, "check"],
  ["a good call to a server that shows as failed", { sinceGoodCallMs: 0, isHealthy: false }, "check"],
  ["a good call and a failed one", { sinceGoodCallMs: 0, isPrompted: true }, "check"],
  ["an idle process", { process: "idle", sinceListingMs: 500 }, "skip"],
  ["an idle process after six intervals", { process: "idle", sinceListingMs: 599 }, "check"],
  ["an idle process in an outage", { process: "idle", hasOpenIncident: true }, "check"],
  ["a process in mid-call", { process: "busy" }, "skip"],
  ["a busy process after a failed call", { process: "busy", isPrompted: true }, "check"],
])("%s", (_name, change, need) => {
  expect(needOf({ ...due, ...change })).toBe(need);
});
