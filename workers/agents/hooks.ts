/** Calls into features further down, which the Worker's entry wires. */
export const agentHooks: { listBuiltInTools?: () => Promise<string[]> } = {};
