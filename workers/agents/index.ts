export { asSets, type Boundary, boundaryOf, selectBoundaries } from "./boundary.ts";
export { agentHooks } from "./hooks.ts";
export { modelOf } from "./models.ts";
export {
  createAgent,
  createTeam,
  grantServers,
  listAgents,
  listTeams,
  readAgent,
  requireOwnAgents,
  updateAgent,
  updateTeam,
} from "./operations.ts";
export { listAgentRefs } from "./references.ts";
export { checkRuntime } from "./runtime.ts";
export { seedOrganization } from "./seed/seed.ts";
export { SYSTEM_TOOLS, type SystemTool, systemToolsOf } from "./system-tools.ts";
export { builtInName } from "./tool-access.ts";
export { unknownBuiltIns } from "./warnings.ts";
