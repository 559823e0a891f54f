import type { SQL } from "drizzle-orm";
import type { Env } from "../platform/env.ts";

/** `stillExists` is for the transaction that grants something to the agent, which must not outlive its deletion. */
export type AgentRef = { id: string; name: string; stillExists: SQL };

/** Calls into features further down, which the Worker's entry wires. */
export const accountHooks: { listAgents?: (env: Env, organizationId: string) => Promise<AgentRef[]> } = {};
