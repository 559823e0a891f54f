export type Facts = {
  shared: boolean;
  serverEnabled: boolean;
  /** This and the other two facts about an agent hold for a caller who is none. */
  selectedByAgent: boolean;
  /** The catalog found its definition unfit for clients. */
  withheld: boolean;
  /** It is new or changed, and waits to be accepted. */
  held: boolean;
  toolEnabled: boolean;
  /** False where the agent has only the tools that it names, and this is none of them. */
  namedByAgent: boolean;
  enabledForAgent: boolean;
  /** The caller has what a built-in tool needs, and an execution's own narrowings allow it. */
  withinRun: boolean;
  /** False for a tool that may change something, while an execution's plan is not accepted. */
  fitsPlanMode: boolean;
  /** For a tool. Nothing else is ever approved. */
  approval?: ApprovalFacts;
};

export type ApprovalFacts = {
  changesAgents: boolean;
  publishes: boolean;
  /** An execution does what it was started for. */
  isWorkOfRun: boolean;
  /** The member has said so of this very definition, and is entitled to. */
  alwaysAllowed: boolean;
  toolRule: "auto" | "manual" | undefined;
  serverRule: "auto" | "manual" | "writes";
  confirmedReadOnly: boolean;
};

const REASONS = {
  allow: ["permitted", "tool_auto", "read_only", "always_allowed", "work_of_run"],
  ask: ["changes_agents", "publishes", "tool_manual", "server_manual", "not_read_only"],
  deny: [
    "not_shared",
    "server_disabled",
    "not_selected",
    "withheld",
    "held",
    "tool_disabled",
    "not_named_by_agent",
    "disabled_for_agent",
    "outside_run",
    "plan_mode",
  ],
} as const;

type Verdict = keyof typeof REASONS;
export type Decision = { [Each in Verdict]: { verdict: Each; reason: (typeof REASONS)[Each][number] } }[Verdict];

/**
 * Listing, searching, calling and the dashboard all ask here, so what is hidden cannot be called. Each fact can only
 * narrow. Denials come first, so nobody is asked to approve a call that cannot run.
 */
export function decide(facts: Facts): Decision {
  if (!facts.shared) return { verdict: "deny", reason: "not_shared" };
  if (!facts.serverEnabled) return { verdict: "deny", reason: "server_disabled" };
  if (!facts.selectedByAgent) return { verdict: "deny", reason: "not_selected" };
  if (facts.withheld) return { verdict: "deny", reason: "withheld" };
  if (facts.held) return { verdict: "deny", reason: "held" };
  if (!facts.toolEnabled) return { verdict: "deny", reason: "tool_disabled" };
  if (!facts.namedByAgent) return { verdict: "deny", reason: "not_named_by_agent" };
  if (!facts.enabledForAgent) return { verdict: "deny", reason: "disabled_for_agent" };
  if (!facts.withinRun) return { verdict: "deny", reason: "outside_run" };
  if (!facts.fitsPlanMode) return { verdict: "deny", reason: "plan_mode" };
  return facts.approval ? decideApproval(facts.approval) : { verdict: "allow", reason: "permitted" };
}

function decideApproval(facts: ApprovalFacts): Decision {
  if (facts.changesAgents) return { verdict: "ask", reason: "changes_agents" };
  if (facts.publishes) return { verdict: "ask", reason: "publishes" };
  if (facts.isWorkOfRun) return { verdict: "allow", reason: "work_of_run" };
  const byRule = followRules(facts);
  return byRule.verdict === "ask" && facts.alwaysAllowed ? { verdict: "allow", reason: "always_allowed" } : byRule;
}

/** What the server's own rules say, whoever calls. */
export function followRules({
  toolRule,
  serverRule,
  confirmedReadOnly,
}: Pick<ApprovalFacts, "toolRule" | "serverRule" | "confirmedReadOnly">): Decision {
  if (toolRule === "manual") return { verdict: "ask", reason: "tool_manual" };
  if (toolRule === "auto") return { verdict: "allow", reason: "tool_auto" };
  if (serverRule === "auto") return { verdict: "allow", reason: "permitted" };
  if (serverRule === "manual") return { verdict: "ask", reason: "server_manual" };
  return confirmedReadOnly ? { verdict: "allow", reason: "read_only" } : { verdict: "ask", reason: "not_read_only" };
}
