import { expect, test } from "vitest";
import { addKey, type KeyRow, keyRowsOf, keysChange, type StoredKeys } from "./key-rows.ts";

const origins = { OWN: "server", SHARED: "organization", GAP: "missing", FIRST: "server" } as const;
const stored: StoredKeys = {
  envKeys: ["OWN", "SHARED", "GAP"],
  argKeys: ["FIRST", "OWN"],
  personalKeys: [],
  credentialOrigins: Object.entries(origins).map(([key, origin]) => ({ key, fullName: `X_${key}`, origin })),
};
const rows = keyRowsOf(stored);
const edit = (key: string, change: Partial<KeyRow>) =>
  rows.map((row) => (row.key === key ? { ...row, ...change } : row));

test.each([
  ["nothing for an untouched record", rows, {}],
  ["nothing for a blank value", edit("OWN", { value: " " }), {}],
  ["a new value", edit("GAP", { value: "v" }), { credentials: { GAP: "v" } }],
  ["null to point a key at the secret", edit("OWN", { source: "shared", value: "v" }), { credentials: { OWN: null } }],
  [
    "a value in place of the secret",
    edit("SHARED", { source: "server", value: "v" }),
    { credentials: { SHARED: "v" } },
  ],
  ["a personal key with no value", edit("OWN", { source: "member", value: "v" }), { personalKeys: ["OWN"] }],
  ["the keys that are left", rows.filter(({ key }) => key !== "GAP"), { envKeys: ["OWN", "SHARED"] }],
  [
    "a new argument after the others, in their order",
    addKey(rows, { key: "LAST", place: "args", value: "v" }),
    { argKeys: ["FIRST", "OWN", "LAST"], credentials: { LAST: "v" } },
  ],
])("the form sends %s", (_name, edited, change) => {
  expect(keysChange(stored, edited)).toEqual(change);
});
