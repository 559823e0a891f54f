export { askRunner, RunnerError, requireRunner, runnerFetch, type Tenant } from "./client.ts";
export { Runner, stopContainer } from "./container.ts";
export * from "./protocol.ts";
export { runnerPublicKey } from "./signing-key.ts";
export * from "./workspace-protocol.ts";
