import { expect, test } from "vitest";
import type { Client, TokenFailure, Tokens } from "../oauth/token-endpoint.ts";
import { afterFailure, afterRenewal, foreseenEnd, type Grant } from "./renewal.ts";

/** The failure that ends the login, counted from 1, if any of the first hundred does. */
function lastFailure(kind: TokenFailure["kind"], origin: Client["origin"], tokenWorks: boolean) {
  let grant = { terms: { client: { origin } } } as Grant | undefined;
  for (let failure = 1; failure <= 100; failure++) {
    grant = afterFailure(grant as Grant, { kind, reason: "" }, { now: 0, tokenWorks });
    if (grant === undefined) return failure;
  }
  return "never";
}

test.each([
  ["refused", "entered", true, 1],
  ["unavailable", "registered", false, "never"],
  ["unclear", "entered", false, 5],
  ["unclear", "entered", true, "never"],
  ["bad_client", "entered", false, "never"],
  ["bad_client", "registered", false, 5],
] as const)("%s, with a client that is %s and a working token: %s, ends the login: %s", (kind, origin, works, last) => {
  expect(lastFailure(kind, origin, works)).toBe(last);
});

test("the pause doubles up to 30 s, and follows Retry-After up to five minutes", () => {
  let grant = {} as Grant;
  const pauses = [0, 0, 0, 0, 0, 0, 0, 120, 9999].map((retryAfterSeconds) => {
    const failure = { kind: "unavailable", reason: "", retryAfterSeconds } as const;
    grant = afterFailure(grant, failure, { now: 0, tokenWorks: false }) as Grant;
    return (grant.setback?.retryAt ?? 0) / 1000;
  });
  expect(pauses).toEqual([1, 2, 4, 8, 16, 30, 30, 120, 300]);
});

const DAY = 86_400;
const issued = (day: number, refreshToken?: string, refreshDays?: number): Tokens => ({
  accessToken: "a",
  issuedAt: day * DAY * 1000,
  accessSeconds: 4 * DAY,
  refreshToken,
  refreshSeconds: refreshDays && refreshDays * DAY,
});

test.each([
  ["no refresh token", [issued(0)], [3, 4]],
  ["a lifetime that no renewal has tried", [issued(0, "r", 90)], undefined],
  ["a lifetime that starts again", [issued(0, "r", 90), issued(1, "s", 90)], undefined],
  ["a lifetime that counts down", [issued(0, "r", 90), issued(1, "s", 89), issued(88, "t", 2)], [83, 90]],
  ["two renewals in one second", [issued(0, "r", 90), issued(1, "s", 89), issued(1, "t", 89)], [83, 90]],
  ["an end that moves after all", [issued(0, "r", 90), issued(1, "s", 89), issued(2, "t", 90)], undefined],
  ["a refresh token that stays", [issued(0, "r", 8), issued(1), issued(2)], [6, 8]],
  ["a new refresh token of unknown life", [issued(0, "r", 8), issued(1, "s")], undefined],
])("the days of the warning and of the end, with %s", (_name, [tokens, ...renewals], days) => {
  const end = foreseenEnd(renewals.reduce(afterRenewal, { tokens, serial: 1 } as Grant));
  expect(end && [end.warnAt, end.endsAt].map((time) => time / DAY / 1000)).toEqual(days);
});
