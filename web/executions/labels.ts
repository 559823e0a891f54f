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

/** A name out of a definition, such as `request_changes`, as a label. */
export function inWords(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** The options of a decision are the names of actions. Those of any other field are data, and stay as they are. */
export function optionLabel(fieldName: string, option: string): string {
  return fieldName === "decision" ? inWords(option) : option;
}
