export {
  buildCatalog,
  type Catalog,
  type Entry,
  findOwn,
  findQualified,
  fingerprintOf,
  type NamedKind,
} from "./catalog.ts";
export { acceptChanges, advanceReview, heldOf, wasOvertaken } from "./changes.ts";
export { type Change, kindOf } from "./compare.ts";
export { loadCatalog, loadCatalogs, readUnion } from "./load.ts";
export { fullName, qualifyUri, splitName, splitUri, wireName } from "./names.ts";
export { ownNamesIn, ownToolNames } from "./own-names.ts";
export type { Review } from "./review.ts";
export { subschemas } from "./schema-types.ts";
export { dropCatalogs, dropDefinitionsOf, dropUnusedDefinitions, prepareCatalog } from "./store.ts";
