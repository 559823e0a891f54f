import { describe, expect, test } from "vitest";
import { ownerOf } from "../support/members.ts";
import { patchbayForThisFile } from "../support/setup.ts";
import { judgeClient, REVISIONS, required, rowsInDocs } from "./suite.ts";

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
    const options = ["--scenario", scenario, "--spec-version", revision, "--command", command];
    const { checks, output } = await judgeClient(options, env);
    expect(
      checks.filter(({ status }) => status === "FAILURE" || status === "WARNING"),
      output,
    ).toEqual([]);
    expect(checks.map(({ status }) => status)).toContain("SUCCESS");
    // A login that Patchbay rightly refuses ends the driver with an error.
    expect(output).not.toMatch(
      scenario.startsWith("auth/") ? /Client timed out/ : /Client (timed out|exited with code)/,
    );
  });
});
