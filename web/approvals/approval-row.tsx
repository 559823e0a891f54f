import { Link } from "@tanstack/react-router";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { Status } from "../ui/badge.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { approversOf, callerOf, spelled, stateOf } from "./labels.ts";
import type { Approval } from "./queries.ts";

/** More than a line holds. */
const GLIMPSE_LENGTH = 300;

export function ApprovalLink({
  id,
  className,
  children,
}: {
  id: string;
  className: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Link
      to="/o/$organizationId/approvals/$approvalId"
      params={{ ...useOrganizationParams(), approvalId: id }}
      className={className}
    >
      {children}
    </Link>
  );
}

export function ToolOfServer({ toolName, serverName }: Pick<Approval, "toolName" | "serverName">): ReactNode {
  return (
    <>
      <code className="font-medium">{spelled(toolName)}</code> <span className="text-muted">of</span> {serverName}
    </>
  );
}

/** An `<li>`. It shows only the start of the arguments, and so nothing is decided here. */
export function ApprovalRow({ approval }: { approval: Approval }): ReactNode {
  const { id, status, canDecide, argumentsText, decidedAt, decidedByName, createdAt, expiresAt } = approval;
  const { label, tone } = stateOf(approval);
  const isPending = status === "pending";
  return (
    <li>
      <ApprovalLink id={id} className="flex items-center gap-3 py-3 pr-3 pl-4 -outline-offset-2 hover:bg-hover/50">
        <div className="grid min-w-0 flex-1 grid-cols-1 items-center gap-x-6 gap-y-1.5 sm:grid-cols-[minmax(0,1fr)_12rem]">
          <div>
            <p className="text-md">
              <ToolOfServer {...approval} />
            </p>
            <p className="text-muted">{callerOf(approval)}</p>
            <p className="truncate font-mono text-muted text-xs/5">{spelled(argumentsText.slice(0, GLIMPSE_LENGTH))}</p>
          </div>
          <div className="flex flex-wrap items-center gap-x-3 sm:flex-col sm:items-start">
            <Status tone={tone}>
              <span className="whitespace-normal">
                {isPending ? `Waits for ${canDecide ? "you" : approversOf(approval)}` : label}
              </span>
            </Status>
            <p className="text-muted text-xs/5 sm:pl-4">
              {isPending ? "Expires " : decidedByName ? `${decidedByName}, ` : "Asked "}
              <RelativeTime value={isPending ? expiresAt : (decidedAt ?? createdAt)} />
            </p>
          </div>
        </div>
        <ChevronRight className="text-muted" />
      </ApprovalLink>
    </li>
  );
}
