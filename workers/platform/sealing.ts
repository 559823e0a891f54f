import { hkdfSync } from "node:crypto";
import { base64url, CompactEncrypt, compactDecrypt, decodeProtectedHeader } from "jose";
import { digest } from "./digest.ts";
import type { Env } from "./env.ts";

/** Where a sealed value belongs. It opens there and nowhere else, so copying it to another row gains nothing. */
export type SealContext = {
  purpose:
    | "server-secret"
    | "upstream-session"
    | "request-state"
    | "login"
    | "sso"
    | "webhook"
    | "organization-secret"
    | "provider-key"
    | "repository-token";
  organizationId: string;
  recordId: string;
  field: string;
};

type Keyring = Pick<Env, "SEALING_KEYS">;

const FORMAT_VERSION = 1;
const KEY_BYTES = 32;

export async function seal(env: Keyring, context: SealContext, value: string): Promise<string> {
  const [master = ""] = masterKeys(env);
  return new CompactEncrypt(new TextEncoder().encode(value))
    .setProtectedHeader({ alg: "dir", enc: "A256GCM", kid: keyId(master), ...boundHeader(context) })
    .encrypt(deriveKey(master, context));
}

/** Throws if the value was altered, belongs elsewhere, or was sealed with a key that is no longer listed. */
export async function unseal(env: Keyring, context: SealContext, sealed: string): Promise<string> {
  const { plaintext } = await compactDecrypt(
    sealed,
    (header) => {
      if (Object.entries(boundHeader(context)).some(([name, value]) => header[name] !== value)) {
        throw new Error("The sealed value belongs to another record.");
      }
      const master = masterKeys(env).find((key) => keyId(key) === header.kid);
      if (master === undefined) throw new Error("The value was sealed with a key that is not in SEALING_KEYS.");
      return deriveKey(master, context);
    },
    { keyManagementAlgorithms: ["dir"], contentEncryptionAlgorithms: ["A256GCM"] },
  );
  return new TextDecoder().decode(plaintext);
}

export function hasOlderKey(env: Keyring, sealed: string): boolean {
  return keyIdOf(sealed) !== keyIds(env)[0];
}

/** Names that reveal nothing of the keys, in their order. */
export function keyIds(env: Keyring): string[] {
  return masterKeys(env).map(keyId);
}

export function keyIdOf(sealed: string): string {
  return String(decodeProtectedHeader(sealed).kid);
}

/** With the first key, and for the place that its header names, so a value that was moved still opens nowhere else. */
export async function reseal(env: Keyring, purpose: SealContext["purpose"], sealed: string): Promise<string> {
  const { org, record, field } = decodeProtectedHeader(sealed);
  const context = { purpose, organizationId: String(org), recordId: String(record), field: String(field) };
  return seal(env, context, await unseal(env, context, sealed));
}

function boundHeader({ organizationId, recordId, field }: SealContext): Record<string, string | number> {
  return { v: FORMAT_VERSION, org: organizationId, record: recordId, field };
}

function masterKeys(env: Keyring): string[] {
  return env.SEALING_KEYS.split(",").map((key) => key.trim());
}

function keyId(master: string): string {
  return digest(`patchbay key id ${master}`).slice(0, 12);
}

function deriveKey(master: string, { purpose }: SealContext): Uint8Array {
  const bytes = base64url.decode(master);
  if (bytes.length !== KEY_BYTES) throw new Error("Each key in SEALING_KEYS must be 32 bytes in base64url.");
  return new Uint8Array(hkdfSync("sha256", bytes, "patchbay", purpose, KEY_BYTES));
}
