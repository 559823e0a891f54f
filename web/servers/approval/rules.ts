import { type Decision, followRules } from "../../../workers/access/decide.ts";
import type { Server } from "../queries.ts";

type Rules = Pick<Server, "effectiveApproval" | "autoTools" | "manualTools" | "readOnlyTools">;
type Lists = Omit<Rules, "effectiveApproval">;

/** What the owner has said of one tool. With `server`, nothing. */
export type ToolRule = "server" | "readOnly" | "auto" | "manual";

export const NOTHING_CONFIRMED = "No tool is confirmed as read-only yet, so every tool counts as a write and asks.";

export function defaultApproval(protection: Server["protection"]): "auto" | "manual" {
  return protection === "secure" ? "auto" : "manual";
}

function overrideOf({ autoTools, manualTools }: Lists, name: string): "auto" | "manual" | undefined {
  if (manualTools.includes(name)) return "manual";
  return autoTools.includes(name) ? "auto" : undefined;
}

/** For a member who has not chosen to always allow it. */
export function decisionFor(server: Rules, name: string): Decision {
  return followRules({
    toolRule: overrideOf(server, name),
    serverRule: server.effectiveApproval,
    confirmedReadOnly: server.readOnlyTools.includes(name),
  });
}

export function ruleOf(server: Rules, name: string): ToolRule {
  return overrideOf(server, name) ?? (decisionFor(server, name).reason === "read_only" ? "readOnly" : "server");
}

/** A confirmation is left alone where it has no effect, so that it still holds after a return to `writes`. */
export function withRule(server: Rules, name: string, rule: ToolRule): Lists {
  const put = (list: string[], belongs: boolean): string[] =>
    belongs ? [...new Set([...list, name])] : list.filter((each) => each !== name);
  const decidesReadOnly = server.effectiveApproval === "writes" && (rule === "server" || rule === "readOnly");
  return {
    autoTools: put(server.autoTools, rule === "auto"),
    manualTools: put(server.manualTools, rule === "manual"),
    readOnlyTools: decidesReadOnly ? put(server.readOnlyTools, rule === "readOnly") : server.readOnlyTools,
  };
}
