export { askModel } from "./ask.ts";
export type { CallResult, Message, ModelRequest, Part, ToolDefinition, Turn, Usage } from "./conversation.ts";
export { ModelFailure } from "./failure.ts";
export { DEFAULT_PROVIDER, findProvider, PROVIDER_NAMES } from "./known.ts";
export { type ModelFacts, modelFacts } from "./prices.ts";
export { defaultRuntime } from "./roster.ts";
