import type { Budget } from "./schemas.ts";

/** The dashboard shows it too. */
export const DEFAULT_BUDGET: Budget = { steps: 100, tokens: 5_000_000, cost: 20, seconds: 3600, depth: 4 };
