export { pruneAuditEvents } from "./audit-log.ts";
