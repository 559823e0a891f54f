import { reveal } from "../servers/changes/invisible.ts";
import type { Tone } from "../ui/badge.tsx";
import type { Approval } from "./queries.ts";

const anyOf = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** For a name that a server or a client chose, where there is no room for marking. */
export function spelled(text: string): string {
  return reveal(text).join("");
}

export function stateOf({ status, usedAt }: Approval): { label: string; tone: Tone } {
  if (status === "approved") return { label: usedAt ? "Approved and sent" : "Approved", tone: "good" };
  if (status === "pending") return { label: "Waiting", tone: "warn" };
  return status === "denied" ? { label: "Denied", tone: "bad" } : { label: "Expired", tone: "neutral" };
}

export function callerOf({ memberName, agentName, viaName, executionId }: Approval): string {
  const way = executionId ? "in an execution" : viaName && `through ${viaName}`;
  return spelled([memberName, agentName && `as the agent ${agentName}`, way].filter(Boolean).join(", "));
}

export function approversOf({ approverNames }: Approval): string {
  return anyOf.format(approverNames);
}
