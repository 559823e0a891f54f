import type { Decision } from "../../workers/access/decide.ts";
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

const reasons: Record<string, string> & Record<Decision["reason"], string> = {
  permitted: "Allowed",
  approved: "Allowed: a person approved it",
  by_hand: "Allowed: the member ran it by hand, which is their approval",
  tool_auto: "Allowed: the tool never asks for approval",
  read_only: "Allowed: the tool was confirmed as read-only",
  always_allowed: "Allowed: the caller always allows this tool",
  work_of_run: "Allowed: the agent was given this for its work",
  publishes: "Held for approval: it commits or pushes",
  changes_agents: "Held for approval: it changes an agent or a team",
  tool_manual: "Held for approval: the tool always asks",
  server_manual: "Held for approval: every call to the server asks",
  not_read_only: "Held for approval: the tool was not confirmed as read-only",
  approval_denied: "Denied: an approver refused it",
  approval_expired: "Denied: its approval had expired",
  approval_used: "Denied: an identical call had used the approval",
  approval_too_large: "Denied: its arguments were too large to show for approval",
  too_many_approvals: "Denied: too many of the caller's calls were waiting for approval",
  not_selected: "Denied: the agent had not been given the server",
  not_named_by_agent: "Denied: it was not among the tools that the agent is limited to",
  disabled_for_agent: "Denied: the tool was switched off for the agent",
  outside_run: "Denied: the tool was not among those of the run",
  plan_mode: "Denied: the plan had not been accepted",
  unknown: "Denied: no such server, tool or prompt was on offer",
  not_shared: "Denied: the server was not shared with the caller",
  server_disabled: "Denied: the server was switched off",
  tool_disabled: "Denied: the tool was switched off",
  withheld: "Denied: the tool was withheld",
  held: "Denied: the tool was new or changed, and not yet accepted",
  invalid_arguments: "Denied: the arguments did not fit the tool's schema",
  read_only_call: "Denied: it came through CallReadOnlyTool, and the tool was not read-only",
  invalid_request: "Denied: the request was malformed",
};

export function decisionOf({ decision, reason }: Call): string {
  return reasons[reason] ?? `${decision}: ${reason}`;
}

export function subjectOf({ method, toolName }: Call): string {
  return method === "resources/read" ? "A resource" : toolName || "No name";
}

export function wayOf({ via, viaName }: Call): string {
  if (via === "execution") return "An execution";
  return via === "dashboard" ? "Tool runner" : `${via === "key" ? "Key" : "Client"}: ${viaName ?? "unknown"}`;
}

export const ranges = [
  { id: "1h", label: "Last hour", hours: 1 },
  { id: "24h", label: "Last 24 hours", hours: 24 },
  { id: "7d", label: "Last 7 days", hours: 7 * 24 },
  { id: "30d", label: "Last 30 days", hours: 30 * 24 },
];
