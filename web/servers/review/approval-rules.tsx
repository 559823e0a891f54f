import type { ReactNode } from "react";
import { useMembers } from "../../organization/queries.ts";
import { Fact, Facts } from "../../ui/facts.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { approvalTally, confirmsNothing, partitionByApproval } from "../approval/approval-summary.tsx";
import { decisionFor, NOTHING_CONFIRMED } from "../approval/rules.ts";
import { approvalLabels, protectionLabels } from "../labels.ts";
import { type Server, type Tool, useCatalog } from "../queries.ts";
import { isOffered } from "../tool-list.tsx";
import { Answer } from "./answer.tsx";
import { ToolGroup } from "./side-effects.tsx";

function Rules({ server, tools }: { server: Server; tools: Tool[] }): ReactNode {
  const members = useMembers().data ?? [];
  const { approval, effectiveApproval, protection, approvers, approvalNeedsBrowser, mayAlwaysAllow } = server;
  const decidedBy = (wanted: string): Tool[] => tools.filter(({ name }) => decisionFor(server, name).reason === wanted);
  const unguarded = partitionByApproval(server, tools).running.filter(({ readOnly }) => !readOnly).length;
  const detail = [
    confirmsNothing(server) && NOTHING_CONFIRMED,
    unguarded > 0 && `Of those that run without asking, ${unguarded} can change data.`,
  ];
  const named = members.filter(({ id }) => approvers.includes(id)).map(({ name }) => name);
  return (
    <>
      <Answer detail={detail.filter(Boolean).join(" ")}>
        {tools.length > 0 ? approvalTally(server, tools) : "No tools are offered."}
      </Answer>
      <Facts>
        <Fact label="Rule">
          {approvalLabels[effectiveApproval]}
          {approval === null && `, since the server is ${protectionLabels[protection].toLowerCase()}`}
        </Fact>
        <ToolGroup label="Confirmed read-only" tools={decidedBy("read_only")} />
        <ToolGroup label="Never ask" tools={decidedBy("tool_auto")} />
        <ToolGroup label="Always ask" tools={decidedBy("tool_manual")} />
        <Fact label="Approved by">
          {approvers.length === 0 ? "The member who calls" : named.join(" or ")}
          {approvalNeedsBrowser && ", only in a signed-in browser"}
        </Fact>
        <Fact label="Always allow">
          {mayAlwaysAllow ? "Those who approve their own calls may choose it for a tool" : "Forbidden"}
        </Fact>
      </Facts>
    </>
  );
}

export function ApprovalRules({ server }: { server: Server }): ReactNode {
  return (
    <QueryView query={useCatalog(server)}>
      {({ tools }) => <Rules server={server} tools={tools.filter(isOffered)} />}
    </QueryView>
  );
}
