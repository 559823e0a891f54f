export { askModel, type ModelRequest } from "./ask.ts";
export type { CallResult, Message, Part, ToolDefinition, Turn, Usage } from "./conversation.ts";
export { ModelFailure } from "./failure.ts";
export { DEFAULT_PROVIDER, findProvider, PROVIDER_NAMES } from "./known.ts";
export { type ModelFacts, modelFacts } from "./prices.ts";
