export { type Actor, audit, CHANGED_A_ROW, type Change, changedFields, nameOfMember } from "./audit.ts";
export { ActivityLog } from "./log-object.ts";
