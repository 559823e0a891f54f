export { pruneAuditEvents } from "./audit-log.ts";
export { Resealer } from "./resealing/entrypoint.ts";
