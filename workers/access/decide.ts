export type Facts = {
  shared: boolean;
  serverEnabled: boolean;
  /** The catalog found its definition unfit for clients. */
  withheld: boolean;
  /** It is new or changed, and waits to be accepted. */
  held: boolean;
  toolEnabled: boolean;
};

export type Decision =
  | { verdict: "allow"; reason: "permitted" }
  | { verdict: "deny"; reason: "not_shared" | "server_disabled" | "withheld" | "held" | "tool_disabled" };

/** Listing, calling and the dashboard all ask here, so what is hidden cannot be called. Each fact can only narrow. */
export function decide(facts: Facts): Decision {
  if (!facts.shared) return { verdict: "deny", reason: "not_shared" };
  if (!facts.serverEnabled) return { verdict: "deny", reason: "server_disabled" };
  if (facts.withheld) return { verdict: "deny", reason: "withheld" };
  if (facts.held) return { verdict: "deny", reason: "held" };
  if (!facts.toolEnabled) return { verdict: "deny", reason: "tool_disabled" };
  return { verdict: "allow", reason: "permitted" };
}
