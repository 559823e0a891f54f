export { type Boundary, boundaryOf, selectBoundaries } from "./boundary.ts";
