export { checkIntervalMs, nextCheckAt, phaseOf } from "./check-schedule.ts";
export { isUnchanged, requireConnectionVersion, serverChanged } from "./connection-version.ts";
export { fillIn, placeholdersIn } from "./placeholders.ts";
export { applyPolicy, effectiveApproval } from "./policy.ts";
export { findLookalikes, keyFor, withoutLookalikes } from "./secret-lookalikes.ts";
export {
  declaredKeys,
  type OwnedServer,
  serverToManage,
  takesLogins,
  visibleServer,
  visibleServers,
} from "./servers.ts";
export { canManage, canSee, forgetMember, isSharedWith, sharedWith } from "./sharing.ts";
