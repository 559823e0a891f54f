import { useParams } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { AgentIcon } from "../../agents/agent-icon.tsx";
import { useAgents } from "../../agents/queries.ts";
import { hasStatus } from "../../api/errors.ts";
import { cx } from "../../lib/cx.ts";
import { useSearchState } from "../../lib/use-search-state.ts";
import { BackLink, RecordNotFound } from "../../shell/back-link.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Page } from "../../ui/page.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { RelativeTime } from "../../ui/relative-time.tsx";
import { Tabs } from "../../ui/tabs.tsx";
import { ArtifactRow } from "../artifact-row.tsx";
import { nameOf } from "../labels.ts";
import { ExecutionList } from "../list/execution-list.tsx";
import { type Execution, useChildren, useExecution } from "../queries.ts";
import { StatusBadge } from "../status-badge.tsx";
import { useEvents } from "../use-events.ts";
import { Waits } from "../waits.tsx";
import { Actions } from "./actions.tsx";
import { Figures } from "./figures.tsx";
import { Log } from "./log.tsx";
import { Output } from "./output.tsx";
import { SetupFacts } from "./setup-facts.tsx";
import { Timeline } from "./timeline.tsx";

const from = "/o/$organizationId/executions/$executionId";

function Content({ execution }: { execution: Execution }): ReactNode {
  const { id, artifacts = [] } = execution;
  // Under every tab, since its events are what keeps the figures and the log up to date.
  useEvents(id);
  const children = useChildren(id).data ?? [];
  const [{ tab: wanted }, go] = useSearchState(from);
  const tabs = [
    { id: "output", label: "Output" },
    { id: "trace", label: "Trace" },
    { id: "logs", label: "Logs" },
    { id: "children", label: "Children", count: children.length },
    { id: "artifacts", label: "Artifacts", count: artifacts.length },
  ].filter(({ count }) => count !== 0);
  const tab = tabs.find((each) => each.id === wanted)?.id ?? "output";
  const isWide = tab === "children";
  return (
    <div
      className={cx("grid grid-cols-1 items-start gap-x-10 gap-y-6", !isWide && "xl:grid-cols-[minmax(0,1fr)_17rem]")}
    >
      <div className="flex min-w-0 flex-col gap-4">
        <Tabs label="Execution" tabs={tabs} value={tab} onChange={(tab) => go({ tab })}>
          {tab === "output" && <Output execution={execution} />}
          {tab === "trace" && <Timeline execution={execution} />}
          {tab === "logs" && <Log id={id} />}
          {tab === "children" && <ExecutionList label="Children" executions={children} />}
          {tab === "artifacts" && (
            <div>
              {artifacts.map((artifact) => (
                <ArtifactRow key={artifact.id} executionId={id} artifact={artifact} />
              ))}
            </div>
          )}
        </Tabs>
        <Waits execution={execution} />
      </div>
      {!isWide && <SetupFacts execution={execution} />}
    </div>
  );
}

function SummaryOnly({ execution: { id, memberName } }: { execution: Execution }): ReactNode {
  const children = useChildren(id).data ?? [];
  return (
    <>
      <Notice title="You see its status and cost only">
        {memberName} started it, and it works with their logins, so what was said and done in it is for them alone.
      </Notice>
      {children.length > 0 && <ExecutionList label="Children" executions={children} />}
    </>
  );
}

function Byline({ execution: { status, isOwn, memberName, startedAt } }: { execution: Execution }): ReactNode {
  return (
    <p className="flex flex-wrap items-center gap-x-3">
      <span role="status" aria-label="Status" className="flex text-ink">
        <StatusBadge status={status} />
      </span>
      <span>
        Started <RelativeTime value={startedAt} />
        {!isOwn && ` by ${memberName}`}
      </span>
    </p>
  );
}

export function ExecutionPage(): ReactNode {
  const { executionId } = useParams({ from });
  const query = useExecution(executionId);
  const isGone = hasStatus(query.error, 404);
  const execution = isGone ? undefined : query.data;
  const agent = useAgents().data?.find(({ name }) => name === execution?.agentName);
  return (
    <Page
      title={execution ? (agent?.displayName ?? nameOf(execution)) : "Execution"}
      icon={agent && <AgentIcon agent={agent} size="large" />}
      description={execution && <Byline execution={execution} />}
      actions={execution && <Actions execution={execution} />}
      back={<BackLink to="/o/$organizationId/executions" />}
    >
      {isGone ? (
        <RecordNotFound title="No such execution for you" list="/o/$organizationId/executions">
          Only the member who started an execution, and admins, can see it. It may also be too old, or deleted.
        </RecordNotFound>
      ) : (
        <QueryView query={query}>
          {(loaded) => (
            <>
              <Figures execution={loaded} />
              {loaded.isOwn ? <Content execution={loaded} /> : <SummaryOnly execution={loaded} />}
            </>
          )}
        </QueryView>
      )}
    </Page>
  );
}
