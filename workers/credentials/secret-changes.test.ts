import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import { limits } from "../platform/limits.ts";
import { NO_SECRETS, planSecretChanges, type SecretSummary } from "./secret-changes.ts";

type Input = Parameters<typeof planSecretChanges>[1];

const keyed: SecretSummary = { authType: "apiKey", headerKeys: [], oauth: null };
const withHeaders = (...headerKeys: string[]): SecretSummary => ({ authType: "none", headerKeys, oauth: null });
const full = withHeaders(...Array.from({ length: limits.headersPerServer }, (_, at) => `h${at}`));
const newKey = { type: "apiKey", apiKey: "new" } as const;

// Any write makes the server reconnect, so a request that changes nothing must plan none.
test.each<[string, SecretSummary, Input]>([
  ["an empty request", { authType: "apiKey", headerKeys: ["X-Team"], oauth: null }, {}],
  ["the type alone, where there is a key", keyed, { auth: { type: "apiKey" } }],
  ["no key, where there is none", NO_SECRETS, { auth: { type: "none" } }],
  ["deleting a header that is not there", withHeaders("X-Team"), { headers: { "X-Other": null } }],
])("%s writes nothing", (_name, stored, input) => {
  expect(planSecretChanges(stored, input)).toEqual({ summary: stored, values: new Map(), endsLogins: false });
});

test.each<[string, SecretSummary, Input, SecretSummary, object]>([
  ["deletes a key by null", keyed, { auth: { type: "apiKey", apiKey: null } }, NO_SECRETS, { apiKey: null }],
  [
    "deletes a header in any case",
    withHeaders("X-A"),
    { headers: { "x-a": null } },
    NO_SECRETS,
    { "header:x-a": null },
  ],
  [
    "respells a header, even with the deletion last",
    withHeaders("x-a"),
    { headers: { "X-A": "v", "x-a": null } },
    withHeaders("X-A"),
    { "header:x-a": "v" },
  ],
  [
    "swaps an Authorization header for a key",
    withHeaders("Authorization"),
    { auth: newKey, headers: { authorization: null } },
    keyed,
    { apiKey: "new", "header:authorization": null },
  ],
  [
    "swaps a key for an Authorization header",
    keyed,
    { auth: { type: "none" }, headers: { Authorization: "Basic v" } },
    withHeaders("Authorization"),
    { apiKey: null, "header:authorization": "Basic v" },
  ],
  [
    "makes room at the limit in the same request",
    full,
    { headers: { extra: "v", h0: null } },
    withHeaders(...full.headerKeys.slice(1), "extra"),
    { "header:h0": null, "header:extra": "v" },
  ],
])("%s", (_name, stored, input, summary, values) => {
  expect(planSecretChanges(stored, input)).toEqual({
    summary,
    values: new Map(Object.entries(values)),
    endsLogins: false,
  });
});

test.each<[string, SecretSummary, Input, string]>([
  ["keeping a key that is not there", NO_SECRETS, { auth: { type: "apiKey" } }, "auth.apiKey"],
  ["one header in two spellings", NO_SECRETS, { headers: { "X-A": "1", "x-a": "2" } }, "headers.x-a"],
  ["a key beside a stored header of its name", withHeaders("X-API-Key"), { auth: newKey }, "headers.X-API-Key"],
  ["a header that would hide the stored key", keyed, { headers: { AUTHORIZATION: "v" } }, "headers.AUTHORIZATION"],
  ["one header too many", full, { headers: { extra: "v" } }, "headers"],
])("refuses %s", (_name, stored, input, field) => {
  expect(() => planSecretChanges(stored, input)).toThrow(expect.objectContaining({ status: 400, field }));
});

test("after any series of changes, the summary names exactly what is stored", () => {
  const value = fc.option(fc.constant("v"), { freq: 2 });
  const headers = fc.dictionary(fc.constantFrom("a", "b", "apiKey"), value);
  const endpoints = fc.constantFrom("a", "b").map((url) => ({ authorizationUrl: url, tokenUrl: url }));
  const client = fc.record({ clientSecret: value }, { requiredKeys: [] });
  const auth = fc.oneof(
    value.map((apiKey) => ({ type: "apiKey" as const, apiKey })),
    fc.constant({ type: "personalKey" as const }),
    fc
      .tuple(endpoints, client)
      .map(([urls, secret]) => ({ type: "oauth2" as const, clientId: "id", ...urls, ...secret })),
  );
  fc.assert(
    fc.property(fc.array(fc.record({ auth, headers }, { requiredKeys: [] })), (inputs) => {
      let summary = NO_SECRETS;
      const stored = new Set<string>();
      for (const input of inputs) {
        const plan = planSecretChanges(summary, input);
        summary = plan.summary;
        for (const [field, each] of plan.values) each === null ? stored.delete(field) : stored.add(field);
      }
      const named = summary.headerKeys.map((name) => `header:${name.toLowerCase()}`);
      if (summary.authType === "apiKey") named.push("apiKey");
      if (summary.oauth?.hasClientSecret) named.push("clientSecret");
      expect([...stored].sort()).toEqual(named.sort());
    }),
    seeded(),
  );
});
