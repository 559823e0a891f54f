export type { Decision } from "./decide.ts";
export { EXPLANATIONS } from "./explanations.ts";
export type { KeyAccess } from "./key-check.ts";
export { allServers, type KnownServer, serverNamed } from "./known-servers.ts";
export { type Access, decideFor, mayUse, usableEntries } from "./permissions.ts";
export { requireMember } from "./require-member.ts";
export { hasAbility, type Narrowing, NEEDS_DELEGATION, NEEDS_EXECUTION, NEEDS_NO_AGENT, type Run } from "./run.ts";
export { freshAccess, freshSnapshot, isOutdated } from "./snapshots.ts";
export { verifyMcpCaller } from "./token-check.ts";
export {
  approvesOwnCalls,
  BUILT_IN,
  definitionKeyOf,
  isKnownServer,
  isReadOnly,
  mayAlwaysAllow,
  type ToolSource,
} from "./tool-source.ts";
