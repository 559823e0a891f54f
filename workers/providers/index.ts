export { askModel } from "./ask.ts";
export type { CallResult, Message, ModelRequest, Part, ToolDefinition, Turn } from "./conversation.ts";
export { ModelFailure } from "./failure.ts";
export { DEFAULT_MODEL } from "./known.ts";
export { listPrices, modelFacts } from "./prices.ts";
export { firstSetUp, noDefaultModel, notSetUp, providersOf } from "./roster.ts";
