import { createHash, randomBytes } from "node:crypto";

/** SHA-256 in hexadecimal. Synchronous, because awaiting Web Crypto costs a warm call more than the hash does. */
export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** 256 random bits, for a link or a key. Only its `digest` is stored. */
export function randomToken(): string {
  return randomBytes(32).toString("base64url");
}
