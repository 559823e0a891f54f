import { LRUCache } from "lru-cache";
import type { Member } from "../accounts/index.ts";
import type { Env, Runtime } from "../platform/env.ts";
import { logFault } from "../platform/errors.ts";
import { MEBIBYTE } from "../platform/limits.ts";
import { lastCommittedHere, selectRevision } from "../platform/revisions.ts";
import type { Access } from "./permissions.ts";
import { readSnapshot, type Snapshot } from "./snapshot.ts";

/** From this age a request revalidates the snapshot behind its own back. */
const REVALIDATE_AFTER_MS = 1000;
/** From this age a request waits for that, and fails with it. It bounds how late a change takes effect. */
const TRUST_FOR_MS = 2000;
/** `isOutdated` asks this often in the long run, so that one client in a loop cannot keep the database from others. */
const CONFIRM_EVERY_MS = 50;
const CONFIRMATIONS_IN_A_BURST = 100;

type Held = { snapshot: Snapshot; validAt: number; revalidating: boolean };

const held = new LRUCache<string, Held>({
  maxSize: 16 * MEBIBYTE,
  sizeCalculation: ({ snapshot }) => snapshot.approximateBytes,
});

/** When an organization will have its whole burst again. */
const restedAt = new LRUCache<string, number>({ max: 10_000 });

export function currentSnapshot(runtime: Runtime, organizationId: string): Snapshot | Promise<Snapshot> {
  const entry = held.get(organizationId);
  const age = Date.now() - (entry?.validAt ?? 0);
  if (entry === undefined || age >= TRUST_FOR_MS || entry.snapshot.revision < lastCommittedHere(organizationId)) {
    return freshSnapshot(runtime.env, organizationId);
  }
  if (age >= REVALIDATE_AFTER_MS && !entry.revalidating) {
    entry.revalidating = true;
    runtime.waitUntil(freshSnapshot(runtime.env, organizationId).catch((error) => logFault("revalidating", error)));
  }
  return entry.snapshot;
}

/** A snapshot that the database has confirmed just now. */
export async function freshSnapshot(env: Env, organizationId: string): Promise<Snapshot> {
  const validAt = Date.now();
  const [head] = held.has(organizationId) ? await selectRevision(env, organizationId) : [];
  const known = held.peek(organizationId)?.snapshot;
  const snapshot = known && known.revision === head?.revision ? known : await readSnapshot(env, organizationId);
  // Of two reads that overlap, the one that began later has the last word.
  if ((held.peek(organizationId)?.validAt ?? 0) <= validAt) {
    held.set(organizationId, { snapshot, validAt, revalidating: false });
  }
  return snapshot;
}

/**
 * For a list or a refusal, which a client remembers: another isolate may just have added what is missing here. If so,
 * `currentSnapshot` now has it.
 */
export async function isOutdated(env: Env, { organizationId, revision }: Snapshot): Promise<boolean> {
  const owed = Math.max((restedAt.get(organizationId) ?? 0) - Date.now(), 0) + CONFIRM_EVERY_MS;
  if (owed > CONFIRMATIONS_IN_A_BURST * CONFIRM_EVERY_MS) return false;
  restedAt.set(organizationId, Date.now() + owed);
  return (await freshSnapshot(env, organizationId)).revision !== revision;
}

/** For the API: a person expects to see their own last change, whichever isolate made it. */
export async function freshAccess(env: Env, member: Member): Promise<Access> {
  return { member, snapshot: await freshSnapshot(env, member.organizationId) };
}
