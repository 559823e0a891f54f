export { type Boundary, boundaryOf, selectBoundaries } from "./boundary.ts";
export { listAgents, listTeams } from "./operations.ts";
export { listAgentRefs } from "./references.ts";
export { seedOrganization } from "./seed/seed.ts";
