import { expect, test } from "vitest";
import { decide } from "./decide.ts";

test.each([
  [true, false, true, "allow", "permitted"],
  [true, false, false, "deny", "tool_disabled"],
  [true, true, true, "deny", "withheld"],
  [true, true, false, "deny", "withheld"],
  [false, false, true, "deny", "server_disabled"],
  [false, false, false, "deny", "server_disabled"],
  [false, true, true, "deny", "server_disabled"],
  [false, true, false, "deny", "server_disabled"],
])("server on: %s, withheld: %s, tool on: %s gives %s, %s", (serverEnabled, withheld, toolEnabled, verdict, reason) => {
  const facts = { shared: true, serverEnabled, withheld, held: false, toolEnabled };
  expect(decide(facts)).toEqual({ verdict, reason });
  expect(decide({ ...facts, shared: false })).toEqual({ verdict: "deny", reason: "not_shared" });
  expect(decide({ ...facts, held: true }).verdict).toBe("deny");
});
