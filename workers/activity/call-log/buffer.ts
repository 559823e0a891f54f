import type { Env, Runtime } from "../../platform/env.ts";
import { logFault } from "../../platform/errors.ts";
import { MEBIBYTE } from "../../platform/limits.ts";
import { log } from "../../platform/log.ts";
import { HOUR_MS } from "../../platform/time.ts";
import type { Batch, NewEntry } from "./entry.ts";
import { activityLogOf } from "./registry.ts";

const FLUSH_AFTER_MS = 250;
/** A flush that is this late has died with its request, and the next call takes over. */
const TAKE_OVER_AFTER_MS = 2 * FLUSH_AFTER_MS;
/** Between the attempts of one request, which has 30 s after its reply. */
const RETRY_AFTER_MS = [250, 1000, 4000];
/** Until then, a batch is left to the request that last tried to send it. */
const RESEND_AFTER_MS = 10_000;
const BATCH_BYTES = MEBIBYTE;
/** For all organizations together. It is reached only while batches are not taken. */
const HELD_BYTES = 16 * MEBIBYTE;
/** Roughly what an entry takes without payloads, most of its texts being shared. */
const ENTRY_BYTES = 500;

type Filling = { entries: NewEntry[]; bytes: number; takeOverAt: number };
type Unconfirmed = { batch: Batch; bytes: number; madeAt: number; resendAt: number };

// Plain data only: a timer or a stub belongs to the request that made it.
const filling = new Map<string, Filling>();
const unconfirmed = new Set<Unconfirmed>();

/** Runs in every call, and all but one in each 250 ms only add to an array. */
export function logCall(runtime: Runtime, organizationId: string, entry: NewEntry): void {
  let open = filling.get(organizationId);
  if (open === undefined) {
    open = { entries: [], bytes: 0, takeOverAt: 0 };
    filling.set(organizationId, open);
  }
  const { payloads } = entry;
  open.entries.push(entry);
  open.bytes +=
    ENTRY_BYTES + (payloads ? 2 * (payloads.arguments.text.length + (payloads.result?.text.length ?? 0)) : 0);

  if (open.bytes >= BATCH_BYTES) {
    runtime.waitUntil(flush(runtime.env, organizationId));
  } else if (Date.now() >= open.takeOverAt) {
    open.takeOverAt = Date.now() + TAKE_OVER_AFTER_MS;
    runtime.waitUntil(scheduler.wait(FLUSH_AFTER_MS).then(() => flush(runtime.env, organizationId)));
  }
}

/** For cron too, since no further call may come to take over. It reaches only the isolate that it runs in. */
export async function flushLeftovers(env: Env): Promise<void> {
  const now = Date.now();
  for (const [organizationId, { takeOverAt }] of filling) if (takeOverAt <= now) close(organizationId, 0);
  for (const held of [...unconfirmed]) {
    if (held.madeAt < now - HOUR_MS) drop(held);
    else if (held.resendAt <= Date.now() && unconfirmed.has(held) && !(await send(env, held))) return;
  }
}

async function flush(env: Env, organizationId: string): Promise<void> {
  const held = close(organizationId, RESEND_AFTER_MS);
  if (held === undefined) return;
  for (const wait of RETRY_AFTER_MS) {
    if (await send(env, held)) return flushLeftovers(env);
    await scheduler.wait(wait);
  }
  await send(env, held);
}

/** Turns an organization's entries into a batch. The next call starts another, and flushes it. */
function close(organizationId: string, resendAfterMs: number): Unconfirmed | undefined {
  const open = filling.get(organizationId);
  if (open === undefined) return undefined;
  filling.delete(organizationId);
  const madeAt = Date.now();
  const batch = { id: `${madeAt} ${crypto.randomUUID()}`, organizationId, entries: open.entries };
  const held = { batch, bytes: open.bytes, madeAt, resendAt: madeAt + resendAfterMs };
  unconfirmed.add(held);

  let room = HELD_BYTES;
  for (const each of [...unconfirmed].reverse()) {
    room -= each.bytes;
    if (room < 0) drop(each);
  }
  return held;
}

async function send(env: Env, held: Unconfirmed): Promise<boolean> {
  held.resendAt = Date.now() + RESEND_AFTER_MS;
  try {
    await activityLogOf(env, held.batch.organizationId).append(held.batch);
    unconfirmed.delete(held);
    return true;
  } catch (error) {
    logFault("storing calls", error);
    return false;
  }
}

function drop(held: Unconfirmed): void {
  const { organizationId, entries } = held.batch;
  unconfirmed.delete(held);
  log("error", "Gave up on storing calls", { organizationId, calls: entries.length });
}
