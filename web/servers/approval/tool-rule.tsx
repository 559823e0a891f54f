import type { ReactNode } from "react";
import { Badge } from "../../ui/badge.tsx";
import { Select } from "../../ui/field.tsx";
import { useChangeToolLists } from "../mutations.ts";
import type { Server } from "../queries.ts";
import { decisionFor, ruleOf, type ToolRule, withRule } from "./rules.ts";

type Props = { server: Server; name: string };

function RuleSelect({ server, name }: Props): ReactNode {
  const change = useChangeToolLists(server.id, (current, rule: ToolRule) => withRule(current, name, rule));
  return (
    <div className="w-44 shrink-0 max-sm:flex-1">
      <Select
        aria-label={`Approval for ${name}`}
        value={change.isPending ? change.variables : ruleOf(server, name)}
        onValue={(rule) => change.mutate(rule as ToolRule)}
      >
        <option value="server">{server.effectiveApproval === "auto" ? "Runs" : "Asks"} (server's rule)</option>
        {server.effectiveApproval === "writes" && <option value="readOnly">Runs (read-only)</option>}
        <option value="auto">Never asks</option>
        <option value="manual">Always asks</option>
      </Select>
    </div>
  );
}

/** Whether a tool needs approval: a choice for those who manage the server, and a badge for the others. */
export function ToolApproval({ server, name }: Props): ReactNode {
  if (server.canManage) return <RuleSelect server={server} name={name} />;
  return (
    <div className="max-sm:flex-1">{decisionFor(server, name).verdict === "ask" && <Badge>Needs approval</Badge>}</div>
  );
}
