import { SignJWT } from "jose";
import { expect, onTestFinished, test, vi } from "vitest";
import { runnerPublicKey, signingKey } from "../workers/runner/signing-key.ts";
import { Tokens } from "./tokens.ts";

const SECRET = "the deployment's secret";
const now = () => Math.floor(Date.now() / 1000);
const tokens = () => new Tokens({ publicKey: runnerPublicKey(SECRET), organizationId: "ours" });

async function header(claims: object = {}, secret = SECRET) {
  const payload = { sub: "ours", aud: "patchbay-runner", iat: now(), exp: now() + 120, ...claims };
  return `Bearer ${await new SignJWT(payload).setProtectedHeader({ alg: "EdDSA" }).sign(signingKey(secret))}`;
}

test("a token of the Worker's is admitted, and remembered only while it lasts", async () => {
  const [door, token] = [tokens(), await header({ exp: now() + 86_400 })];
  expect([door.isKnown(token), await door.verify(token), door.isKnown(token)]).toEqual([false, true, true]);
  vi.setSystemTime(Date.now() + 151_000);
  onTestFinished(() => void vi.useRealTimers());
  expect([door.isKnown(token), await door.verify(token)]).toEqual([false, false]);
});

test.each([
  ["another key", () => header({}, "another secret")],
  ["another organization", () => header({ sub: "theirs" })],
  ["another audience", () => header({ aud: "elsewhere" })],
  ["no end", () => header({ exp: undefined })],
  ["no beginning", () => header({ iat: undefined })],
  ["an end in the past", () => header({ exp: now() - 60 })],
  ["no signature", async () => `Bearer ${btoa('{"alg":"none"}')}.${(await header()).split(".")[1]}.`],
  ["nothing in it", async () => ""],
])("one with %s is refused", async (_, make) => {
  expect(await tokens().verify(await make())).toBe(false);
});
