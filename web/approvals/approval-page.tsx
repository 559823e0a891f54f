import { useParams } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useMe } from "../accounts/queries.ts";
import { hasStatus } from "../api/errors.ts";
import { WayIn } from "../executions/execution-link.tsx";
import { timeFormats } from "../lib/format.ts";
import { Revealed } from "../servers/changes/diff-view.tsx";
import { BackLink, RecordNotFound } from "../shell/back-link.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Publication } from "../workspaces/publication.tsx";
import { ArgumentsView } from "./arguments-view.tsx";
import { DecisionForm } from "./decision-form.tsx";
import { spelled } from "./labels.ts";
import { Outcome } from "./outcome.tsx";
import { type Approval, useApproval, useDecide } from "./queries.ts";

/** Two columns on a phone too, unlike `Fact`, so that the arguments start on the first screen. */
function Line({ label, children }: { label: string; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <div className="grid grid-cols-[4.5rem_minmax(0,1fr)] gap-x-2 sm:grid-cols-[7rem_minmax(0,1fr)]">
      <dt className="text-muted">{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

function Details({ approval }: { approval: Approval }): ReactNode {
  const decide = useDecide(approval.id);
  const { status, serverId, serverName, toolName, toolDescription, via, viaName, executionId, createdAt, expiresAt } =
    approval;
  return (
    <>
      <Outcome approval={approval} decide={decide} />
      <div className="flex flex-col gap-2 max-sm:gap-0">
        <dl className="panel flex flex-col gap-1.5 p-3">
          <Line label="Tool">
            <code className="font-medium">
              <Revealed text={toolName} />
            </code>
          </Line>
          <Line label="Server">{serverId === null ? "Patchbay's built-in tools" : serverName}</Line>
          <Line label="Caller">{spelled(approval.memberName)}</Line>
          <Line label="Agent">{approval.agentName}</Line>
          <Line label={via === "key" ? "Key" : executionId ? "Started with" : "Client"}>
            {via === "dashboard" ? "The tool runner" : viaName && <Revealed text={viaName} />}
          </Line>
        </dl>
        {toolDescription && (
          <Disclosure title="What the server says this tool does">
            <p className="whitespace-pre-wrap border-l-2 pl-3 text-muted">
              <Revealed multiline text={toolDescription} />
            </p>
          </Disclosure>
        )}
      </div>
      <ArgumentsView text={approval.argumentsText} />
      <Publication approval={approval} />
      {approval.canDecide && <DecisionForm approval={approval} decide={decide} />}
      <dl className="flex flex-col gap-1.5 px-3">
        <Line label="Through">{executionId && <WayIn executionId={executionId} memberId={approval.memberId} />}</Line>
        <Line label="Asked">{timeFormats.dayAndMinute.format(new Date(createdAt))}</Line>
        <Line label="Expires">{status === "pending" && <RelativeTime value={expiresAt} />}</Line>
        <Line label="Rule">{approval.explanation}</Line>
      </dl>
    </>
  );
}

export function ApprovalPage(): ReactNode {
  const { approvalId } = useParams({ from: "/o/$organizationId/approvals/$approvalId" });
  const { user } = useMe();
  const query = useApproval(approvalId);
  const back = <BackLink to="/o/$organizationId/approvals" />;
  return (
    <div className="mx-auto max-w-3xl">
      <Page title={query.data?.canDecide ? "Approve this call?" : "Approval"} back={back}>
        {hasStatus(query.error, 404) ? (
          <RecordNotFound title="No such approval for you" list="/o/$organizationId/approvals">
            Only the caller and the server's approvers can see a call, and you are signed in as {user.email}. It may
            also be too old, or its server may have been deleted.
          </RecordNotFound>
        ) : (
          <QueryView query={query}>{(approval) => <Details approval={approval} />}</QueryView>
        )}
      </Page>
    </div>
  );
}
