import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { unwrap } from "../../api/client.ts";
import { Badge } from "../../ui/badge.tsx";
import { Select } from "../../ui/field.tsx";
import { toastError } from "../../ui/toast.tsx";
import { remember } from "../mutations.ts";
import { type Server, serverApi } from "../queries.ts";
import { decisionFor, ruleOf, type ToolRule, withRule } from "./rules.ts";

type Props = { server: Server; name: string };

function RuleSelect({ server, name }: Props): ReactNode {
  const param = { id: server.id };
  // The API takes whole lists, so each change waits its turn and starts from the record as it is by then.
  const change = useMutation({
    scope: { id: `tool rules ${server.id}` },
    mutationFn: async (rule: ToolRule) => {
      const current = await unwrap(serverApi.$get({ param }));
      return unwrap(serverApi.$put({ param, json: withRule(current, name, rule) }));
    },
    onSuccess: remember,
    onError: toastError,
  });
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
