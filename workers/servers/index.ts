export { checkIntervalMs, nextCheckAt, phaseOf } from "./check-schedule.ts";
export { isOutdated, isUnchanged, requireConnectionVersion } from "./connection-version.ts";
export { fillIn, placeholdersIn } from "./placeholders.ts";
export { findLookalikes, keyFor, withoutLookalikes } from "./secret-lookalikes.ts";
export {
  declaredKeys,
  type OwnedServer,
  serverToManage,
  takesLogins,
  visibleServer,
  visibleServers,
} from "./servers.ts";
export { applyPolicy, canManage, canSee, effectiveApproval, isSharedWith, sharedWith, unshareWith } from "./sharing.ts";
