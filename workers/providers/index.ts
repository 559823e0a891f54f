export { DEFAULT_PROVIDER, findProvider, PROVIDER_NAMES } from "./known.ts";
