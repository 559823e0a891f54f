import { useNavigate, useSearch } from "@tanstack/react-router";
import { CircleCheck, History } from "lucide-react";
import type { ReactNode } from "react";
import { limits } from "../../workers/platform/limits.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { ListSection } from "../ui/list-section.tsx";
import { LoadMore } from "../ui/load-more.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { AlwaysAllowedTools } from "./always-allowed.tsx";
import { ApprovalRow } from "./approval-row.tsx";
import { ApprovalsNextStep } from "./next-step.tsx";
import { type Approval, useApprovals, useWaitingCount } from "./queries.ts";

const from = "/o/$organizationId/approvals";

function List({ label, approvals }: { label: string; approvals: Approval[] }): ReactNode {
  return (
    <ul aria-label={label} className="panel divide-y overflow-hidden empty:hidden">
      {approvals.map((approval) => (
        <ApprovalRow key={approval.id} approval={approval} />
      ))}
    </ul>
  );
}

function Waiting(): ReactNode {
  const query = useApprovals("pending");
  return (
    <QueryView query={query}>
      {(pending) => {
        const mine = pending.filter(({ canDecide }) => canDecide);
        const others = pending.filter(({ canDecide }) => !canDecide);
        return (
          <>
            <List label="Waiting for you" approvals={mine} />
            {mine.length === 0 && !query.hasNextPage && (
              <EmptyState icon={CircleCheck} title="Nothing waits for you" action={<ApprovalsNextStep />}>
                When a client or an agent calls a tool that needs your approval, the call shows here at once.
              </EmptyState>
            )}
            {others.length > 0 && (
              <ListSection
                title="Waiting for others"
                description="Your calls to servers that name their own approvers."
              >
                <List label="Waiting for others" approvals={others} />
              </ListSection>
            )}
            <LoadMore query={query}>Show older calls</LoadMore>
          </>
        );
      }}
    </QueryView>
  );
}

function Past(): ReactNode {
  const query = useApprovals("closed");
  return (
    <QueryView query={query}>
      {(closed) =>
        closed.length === 0 ? (
          <EmptyState icon={History} title="No history yet" action={<ApprovalsNextStep />}>
            Calls that were approved or denied, or that expired, stay here for {limits.approvalHistorySeconds / 86_400}{" "}
            days.
          </EmptyState>
        ) : (
          <>
            <List label="History" approvals={closed} />
            <LoadMore query={query}>Show older calls</LoadMore>
          </>
        )
      }
    </QueryView>
  );
}

export function ApprovalsPage(): ReactNode {
  const search = useSearch({ from });
  const navigate = useNavigate({ from });
  const tabs = [
    { id: "waiting", label: "Waiting", count: useWaitingCount() || undefined },
    { id: "history", label: "History" },
    { id: "always", label: "Always allowed" },
  ];
  const tab = tabs.find(({ id }) => id === search.tab)?.id ?? "waiting";
  return (
    <Page title="Approvals" description="Calls that run only once a person says so.">
      <Tabs label="Approvals" tabs={tabs} value={tab} onChange={(tab) => navigate({ search: { tab }, replace: true })}>
        {tab === "waiting" && <Waiting />}
        {tab === "history" && <Past />}
        {tab === "always" && <AlwaysAllowedTools />}
      </Tabs>
    </Page>
  );
}
