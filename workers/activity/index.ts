export type { AuditAction } from "./audit/actions.ts";
export { type Actor, audit, CHANGED_A_ROW, type Change, changedFields, nameOfMember } from "./audit/audit.ts";
export { firstIdAt, firstIdAtInSql, timeOfId } from "./audit/ids.ts";
export { flushLeftovers, logCall } from "./call-log/buffer.ts";
export {
  METHODS,
  type NewEntry,
  type Outcome,
  type Payload,
  type Payloads,
  type Series,
  VIAS,
} from "./call-log/entry.ts";
export { ActivityLog } from "./call-log/log-object.ts";
export { scheduleSweep, sweepLog, sweepOverdueLogs } from "./call-log/registry.ts";
export { type LogReader, listCalls, openLog, readCall, summarizeCalls } from "./call-log/views.ts";
export { download, downloadResponse } from "./download.ts";
