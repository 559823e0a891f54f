export { accessTo, ownAccessTo, readOwnAgentFiles, scan, scanOwnRepository } from "./access.ts";
export { bundleKey, expireBundles, keepBundle, sweepBundles, unusedBundle } from "./bundles.ts";
export { listRepositories } from "./repositories.ts";
export { notePush, operate } from "./workspaces/operate.ts";
export { abandonWorkspaces, findOwnWorkspace, selectWorkspaceIds, sweepWorkspaces } from "./workspaces/records.ts";
