import { request } from "node:http";
import { expect, test } from "vitest";
import { listen } from "../fixtures/http.ts";
import type { Patchbay } from "../support/patchbay.ts";
import { ERAS, type Era } from "../support/rpc.ts";
import { forThisFile, forThisTest, patchbayForThisFile } from "../support/setup.ts";
import { addFixture, startFixture } from "./fixture/start.ts";
import { type Check, judgeServer, REVISIONS, required, rowsInDocs } from "./suite.ts";

// The suite cannot send a key. This adds one, and leaves all else as it was sent, Host and Origin included.
const shim = await forThisFile(
  listen((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${patchbay.apiKey}` };
    const onward = request(patchbay.url, { method: incoming.method, path: incoming.url, headers }, (reply) => {
      outgoing.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
      reply.pipe(outgoing);
    });
    incoming.pipe(onward).on("error", () => outgoing.destroy());
    outgoing.on("close", () => onward.destroy());
  }, ""),
);
const patchbay: Patchbay = await patchbayForThisFile({ PUBLIC_URL: shim.url });

const ROOTS_REFUSED = /^JSON-RPC error: .*roots\/list/;

/** What 2026-07-28 requires and a legacy server cannot give, with the one complaint that the suite may have. */
const RULED_OUT = [
  {
    scenario: "input-required-result-basic-elicitation",
    over: ["http", "stdio"],
    complaint: /^inputRequests missing expected key "user_name"$/,
  },
  { scenario: "input-required-result-basic-list-roots", over: ["stdio"], complaint: ROOTS_REFUSED },
  { scenario: "input-required-result-multiple-input-requests", over: ["stdio"], complaint: ROOTS_REFUSED },
];

/** Recommendations that the suite gives 1.5 s, which a busy machine may miss. Other tests wait for these notices. */
const MAY_BE_LATE = /^sep-2575-server-sends-\w+-list-changed-on-subscription$/;
/** It answers a question that was never asked, under a name that a legacy server's questions do not have. */
const NEEDS_NAMED_QUESTION = "input-required-result-ignore-extra-params";
/** It fails a reply that takes over half a second, so a busy machine gets more tries. */
const HURRIED = "server-stateless";

const complaintsIn = (checks: Check[]) =>
  checks
    .filter(({ id, status }) => status === "FAILURE" || (status === "WARNING" && !MAY_BE_LATE.test(id)))
    .map(({ id, status, errorMessage }) => ({ id, status, errorMessage }));

/** The scenarios that drew a failure or a warning, scored or not. Tasks are an extension that is not offered. */
async function faultsAt(url: string, era: Era) {
  const revision = REVISIONS[era];
  const results = await judgeServer(url, ["--requirements", revision]);
  for (let tries = 0; tries < 2 && complaintsIn(results[HURRIED] ?? []).length > 0; tries++) {
    Object.assign(results, await judgeServer(url, ["--scenario", HURRIED, "--spec-version", revision]));
  }
  for (const scenario of required(revision, "server")) expect(results[scenario]?.length, scenario).toBeGreaterThan(0);
  const judged = Object.entries(results).filter(([scenario]) => !scenario.startsWith("tasks-"));
  const complaints = judged.map(([scenario, checks]) => [scenario, complaintsIn(checks)] as const);
  return Object.fromEntries(complaints.filter(([, found]) => found.length > 0));
}

test.each(ERAS)("the %s fixture passes by itself", async (era) => {
  const fixture = await forThisTest(startFixture(era));
  const faults = Object.entries(await faultsAt(fixture.url, era));
  expect(faults.filter(([scenario]) => required(REVISIONS[era], "server").includes(scenario))).toEqual([]);
});

const PAIRINGS = ERAS.flatMap((client) =>
  (["http", "stdio"] as const).flatMap((transport) => ERAS.map((era) => ({ client, era, transport }))),
);

test.each(PAIRINGS)(
  "a $client suite passes Patchbay before a $era server over $transport",
  { timeout: 120_000 },
  async (pairing) => {
    const { client, era, transport } = pairing;
    const { name } = await addFixture(patchbay, pairing);
    const isTranslated = client === "modern" && era === "legacy";
    const ruledOut = RULED_OUT.filter(({ over }) => isTranslated && over.includes(transport));

    expect(await faultsAt(`${shim.url}/mcp/servers/${name}`, client)).toEqual({
      ...Object.fromEntries(
        ruledOut.map(({ scenario, complaint }) => [
          scenario,
          [expect.objectContaining({ errorMessage: expect.stringMatching(complaint) })],
        ]),
      ),
      ...(isTranslated && { [NEEDS_NAMED_QUESTION]: [expect.objectContaining({ status: "WARNING" })] }),
    });

    const total = required(REVISIONS[client], "server").length;
    const row = [REVISIONS[client], `${era}, ${transport}`, `${total - ruledOut.length} of ${total}`];
    expect(rowsInDocs(/^20/).map((cells) => cells.map((cell) => cell.toLowerCase()))).toContainEqual(row);
  },
);

test("the docs list exactly the scenarios that are ruled out", () => {
  const listed = rowsInDocs(/^input-required/).map(([scenario, over]) => [scenario, over?.toLowerCase()]);
  expect(listed).toEqual(RULED_OUT.map(({ scenario, over }) => [scenario, over.join(", ")]));
});
