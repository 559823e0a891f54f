export { accessTo, readOwnAgentFiles, scan, scanOwnRepository } from "./access.ts";
export { bundleKey, expireBundles, keepBundle, sweepBundles, unusedBundle } from "./bundles.ts";
export { listRepositories } from "./repositories.ts";
