import { describe, expect, test } from "vitest";
import { ownerOf } from "../support/members.ts";
import { patchbayForThisFile } from "../support/setup.ts";
import { REVISIONS, required, rowsInDocs, startSuite } from "./suite.ts";

const patchbay = await patchbayForThisFile();
const { apiKey, cookie } = await ownerOf(patchbay);
const env = { PATCHBAY: JSON.stringify({ url: patchbay.url, apiKey, cookie }) };

const UNSCORED = "json-schema-2020-12-preservation";

test.each(Object.values(REVISIONS))("the docs count the client scenarios of %s", (revision) => {
  const { length } = required(revision, "client");
  expect(rowsInDocs(/^20/)).toContainEqual([revision, `${length} of ${length}`]);
});

describe.each([
  ...Object.values(REVISIONS).map((revision) => ({ revision, scenarios: [...required(revision, "client"), UNSCORED] })),
  {
    revision: "2025-03-26",
    scenarios: ["auth/2025-03-26-oauth-metadata-backcompat", "auth/2025-03-26-oauth-endpoint-fallback"],
  },
])("the official suite's client scenarios of $revision", ({ revision, scenarios }) => {
  test.each(scenarios)("%s", async (scenario) => {
    const command = "node tests/conformance/driver.ts";
    const run = startSuite(["client", "--scenario", scenario, "--spec-version", revision, "--command", command], env);
    expect(await run.exited, run.output()).toBe(0);
    expect(run.output()).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
  });
});
