export { type Actor, audit, CHANGED_A_ROW, type Change, changedFields, nameOfMember } from "./audit.ts";
export type { AuditAction } from "./audit-actions.ts";
export { firstIdAt, firstIdAtInSql, timeOfId } from "./audit-ids.ts";
export { flushLeftovers, logCall } from "./buffer.ts";
export { type LogReader, listCalls, openLog, readCall, summarizeCalls } from "./call-views.ts";
export { download, downloadResponse } from "./download.ts";
export { METHODS, type NewEntry, type Outcome, type Payload, type Payloads, type Series, VIAS } from "./entry.ts";
export { ActivityLog } from "./log-object.ts";
export { scheduleSweep, sweepLog, sweepOverdueLogs } from "./log-registry.ts";
