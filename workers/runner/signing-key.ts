import { createPrivateKey, createPublicKey, hkdfSync, type KeyObject } from "node:crypto";

/** RFC 8410: what precedes an Ed25519 seed in PKCS #8. */
const PKCS8_HEADER = Buffer.from("302e020100300506032b657004220420", "hex");

/** Derived, so that a deployment has no further secret to make and keep. */
export function signingKey(authSecret: string): KeyObject {
  const seed = Buffer.from(hkdfSync("sha256", authSecret, "patchbay", "runner-token", 32));
  return createPrivateKey({ key: Buffer.concat([PKCS8_HEADER, seed]), format: "der", type: "pkcs8" });
}

/** The value of the runner's `RUNNER_PUBLIC_KEY`. */
export function runnerPublicKey(authSecret: string): string {
  return createPublicKey(signingKey(authSecret)).export({ format: "jwk" }).x ?? "";
}
