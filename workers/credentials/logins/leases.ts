import { LRUCache } from "lru-cache";
import type { Env } from "../../platform/env.ts";
import { logFault } from "../../platform/errors.ts";
import { MEBIBYTE } from "../../platform/limits.ts";
import type { LoginRef } from "./logins.ts";
import { type Lease, type LeaseOutcome, vaultOf } from "./token-vault.ts";

/** By login. One that has ended is never asked for again, since it has left the snapshot. */
const held = new LRUCache<string, { lease: Lease; previousToken: string }>({
  maxSize: 8 * MEBIBYTE,
  sizeCalculation: ({ lease, previousToken }) => lease.accessToken.length + previousToken.length + 100,
});

/** A token with enough lifetime left, if this isolate has one: a warm call waits for no Durable Object. */
export function heldLease({ id }: LoginRef): Lease | undefined {
  const lease = held.get(id)?.lease;
  return lease !== undefined && Date.now() < lease.until ? lease : undefined;
}

/** With `refused`, a token other than that one. */
export async function obtainLease(env: Env, login: LoginRef, refused?: Lease): Promise<LeaseOutcome> {
  const newer = heldLease(login);
  if (newer !== undefined && newer.serial !== refused?.serial) return { lease: newer };
  try {
    const outcome: LeaseOutcome = await vaultOf(env, login.id).lease(login, refused?.serial);
    if ("lease" in outcome) hold(login, outcome.lease);
    return outcome;
  } catch (error) {
    logFault("asking a vault for a token", error);
    return { unavailable: "Patchbay could not read its tokens." };
  }
}

/** The tokens that a server's error may repeat. */
export function tokensSent({ id }: LoginRef): string[] {
  const entry = held.peek(id);
  return entry === undefined ? [] : [entry.lease.accessToken, entry.previousToken];
}

function hold({ id }: LoginRef, lease: Lease): void {
  const entry = held.peek(id);
  if (entry === undefined) held.set(id, { lease, previousToken: "" });
  else if (lease.serial > entry.lease.serial) held.set(id, { lease, previousToken: entry.lease.accessToken });
  else if (lease.serial === entry.lease.serial) entry.lease = lease;
}
