export { isOutdated, requireConnectionVersion } from "./connection-version.ts";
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
export { applyPolicy, canManage, canSee, effectiveApproval, isSharedWith, unshareWith } from "./sharing.ts";
