import { compactNumber, duration, timeSpan } from "../lib/format.ts";
import type { ExecutionSummary } from "./queries.ts";

const cents = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const lessThanCents = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumSignificantDigits: 2 });

export function dollars(amount: number | null): string {
  if (amount === null) return "unknown";
  return (amount > 0 && amount < 0.1 ? lessThanCents : cents).format(amount);
}

export function nameOf({ agentName, workflowName }: ExecutionSummary): string {
  return agentName ?? workflowName ?? "Chat";
}

export function tokensOf({ tokenUsage }: ExecutionSummary): string {
  return `${compactNumber(tokenUsage.inputTokens + tokenUsage.outputTokens)} tokens`;
}

export function elapsed(milliseconds: number): string {
  return milliseconds < 60_000 ? duration(milliseconds) : timeSpan(milliseconds / 1000);
}
