import { AsyncLocalStorage } from "node:async_hooks";

const requestIds = new AsyncLocalStorage<string>();

/** Gives `work`, and all that it starts, an id of its own. A cron tick and an alarm count as requests. */
export function withRequestId<Result>(work: (requestId: string) => Result): Result {
  // Never the caller's: ids end up in logs and audit events, where a chosen one could pass for another's.
  const id = crypto.randomUUID();
  return requestIds.run(id, work, id);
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
