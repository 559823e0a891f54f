import { Link } from "@tanstack/react-router";
import { useOrganizationParams } from "../accounts/queries.ts";
import { ApprovalLink } from "../approvals/approval-row.tsx";
import { callerOf, spelled } from "../approvals/labels.ts";
import type { Approval } from "../approvals/queries.ts";
import { buttonClass } from "../ui/button.tsx";
import { type TaskGroup, TaskRow } from "./task-list.tsx";

export function useApprovalTasks(pending: Approval[]): TaskGroup {
  const params = useOrganizationParams();
  const rows = pending
    .filter(({ canDecide }) => canDecide)
    .map((approval) => {
      const subject = `${spelled(approval.toolName)} of ${approval.serverName}`;
      const link = (
        <ApprovalLink id={approval.id} className={buttonClass()}>
          Review<span className="sr-only"> {subject}</span>
        </ApprovalLink>
      );
      return (
        <TaskRow
          key={approval.id}
          tone="warn"
          state="Needs your approval"
          subject={subject}
          detail={callerOf(approval)}
          link={link}
        />
      );
    });
  return {
    rows,
    linkToAll: () => (
      <Link to="/o/$organizationId/approvals" params={params} className="link">
        More calls to approve
      </Link>
    ),
  };
}
