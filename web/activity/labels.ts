import type { Tone } from "../ui/badge.tsx";
import type { Call } from "./queries.ts";

export const outcomes: Record<Call["outcome"], { label: string; tone: Tone }> = {
  ok: { label: "OK", tone: "good" },
  tool_error: { label: "Tool error", tone: "bad" },
  failed: { label: "Failed", tone: "bad" },
  denied: { label: "Denied", tone: "warn" },
  cancelled: { label: "Cancelled", tone: "neutral" },
  needs_login: { label: "Needs login", tone: "warn" },
  needs_input: { label: "Needs input", tone: "neutral" },
  needs_approval: { label: "Needs approval", tone: "warn" },
};

const reasons: Record<string, string> = {
  permitted: "Allowed",
  unknown: "Denied: no such server, tool or prompt was on offer",
  not_shared: "Denied: the server was not shared with the caller",
  server_disabled: "Denied: the server was switched off",
  tool_disabled: "Denied: the tool was switched off",
  withheld: "Denied: the tool was withheld",
  held: "Denied: the tool was new or changed, and not yet accepted",
  invalid_request: "Denied: the request was malformed",
};

export function decisionOf({ decision, reason }: Call): string {
  return reasons[reason] ?? `${decision}: ${reason}`;
}

export function subjectOf({ method, toolName }: Call): string {
  return method === "resources/read" ? "A resource" : toolName || "No name";
}

export function wayOf({ via, viaName }: Call): string {
  return via === "dashboard" ? "Tool runner" : `${via === "key" ? "Key" : "Client"}: ${viaName ?? "unknown"}`;
}

export const ranges = [
  { id: "1h", label: "Last hour", hours: 1 },
  { id: "24h", label: "Last 24 hours", hours: 24 },
  { id: "7d", label: "Last 7 days", hours: 7 * 24 },
  { id: "30d", label: "Last 30 days", hours: 30 * 24 },
];
