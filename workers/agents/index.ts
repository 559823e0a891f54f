export { type Boundary, boundaryOf, selectBoundaries } from "./boundary.ts";
export { seedOrganization } from "./seed/seed.ts";
