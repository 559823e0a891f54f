import { AsyncLocalStorage } from "node:async_hooks";

const requestIds = new AsyncLocalStorage<string>();

/** Gives `work`, and all that it starts, an id of its own. A cron tick and an alarm count as requests. */
export function withRequestId<Result>(work: (requestId: string) => Result): Result {
  // Never the caller's: ids end up in logs and audit events, where a chosen one could pass for another's.
  const id = newRequestId();
  return requestIds.run(id, work, id);
}

/** A UUID of version 7 (RFC 9562). It starts with the time, by which the call log finds it without an index. */
function newRequestId(): string {
  const time = Date.now().toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${crypto.randomUUID().slice(15)}`;
}

/** When the request began. Undefined for the wholly random ids of earlier releases. */
export function timeOfRequest(id: string): number | undefined {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/.exec(id) ?? [];
  return high === undefined ? undefined : Number.parseInt(high + low, 16);
}

/** An id does not follow a call into a Durable Object. */
export function currentRequestId(): string | undefined {
  return requestIds.getStore();
}

/** For an error that is only text. */
export function citingRequestId(message: string): string {
  const id = currentRequestId();
  return id === undefined ? message : `${message} (Request id: ${id})`;
}

/** Writes one line of JSON. `details` are ids and causes, never a payload or a secret. */
export function log(level: "info" | "warn" | "error", message: string, details: Record<string, unknown> = {}): void {
  console[level](JSON.stringify({ level, message, requestId: currentRequestId(), ...details }));
}
