import type { Decision } from "./decide.ts";

/** Each rule that can decide, in words for the member who asked. */
export const EXPLANATIONS: Record<Decision["reason"], string> = {
  permitted: "Calls to this server need no approval.",
  tool_auto: "The server's owner lets this tool run without approval.",
  read_only: "It is confirmed as read-only, and only writes need approval.",
  always_allowed: "You have chosen to always allow this tool.",
  work_of_run: "The agent was given this for its work.",
  publishes: "A commit or a push is confirmed by a person each time.",
  changes_agents: "A change to an agent or a team is approved each time, on the Approvals page.",
  tool_manual: "The server's owner demands approval for this tool.",
  server_manual: "Calls to this server need approval.",
  not_read_only: "It is not confirmed as read-only, and writes need approval.",
  not_shared: "The server is not shared with you.",
  server_disabled: "The server is switched off.",
  not_selected: "The agent has not been given this server.",
  withheld: "The tool is withheld. The server's page says why.",
  held: "The tool is new or has changed, and waits for the server's owner or an admin to accept it.",
  tool_disabled: "The tool is switched off.",
  not_named_by_agent: "The agent has only certain tools of this server, and this is not one of them.",
  disabled_for_agent: "The tool is switched off for this agent.",
  outside_run: "The tool is not among those of this run.",
  plan_mode: "The tool may change something, and the plan has not been accepted.",
};
