import { expect, test } from "vitest";
import { identity } from "./labels.ts";
import type { Server } from "./queries.ts";

test.each([
  [{ name: "ledger", title: "Ledger", version: "2" }, "Ledger 2"],
  [{ name: "ledger", version: "" }, "ledger"],
  [{ name: "", version: "" }, undefined],
  [null, undefined],
])("a server that says %j identifies as %j", (serverInfo, expected) => {
  expect(identity({ serverInfo } as Server)).toBe(expected);
});
