import { Link } from "@tanstack/react-router";
import { ListTree, Play, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Filter } from "../../activity/filters.tsx";
import { useAgents } from "../../agents/queries.ts";
import { type SearchOf, useSearchState } from "../../lib/use-search-state.ts";
import { useIsAdmin } from "../../organization/roles.tsx";
import { Button, buttonClass } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { LoadMore } from "../../ui/load-more.tsx";
import { Page } from "../../ui/page.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { useWorkflows } from "../../workflows/queries.ts";
import { type ExecutionSummary, useExecutions } from "../queries.ts";
import { RunDialog } from "../run/run-dialog.tsx";
import { statuses } from "../status-badge.tsx";
import { ExecutionList } from "./execution-list.tsx";

const from = "/o/$organizationId/executions";

function Filters(): ReactNode {
  const [search, go] = useSearchState(from);
  const agents = useAgents().data ?? [];
  const workflows = useWorkflows().data ?? [];
  const filter = (
    name: keyof SearchOf<typeof from>,
  ): { value: string | undefined; onChange(value: string | undefined): void } => ({
    value: search[name],
    onChange: (value) => go({ [name]: value }),
  });
  return (
    <div className="grid grid-cols-2 gap-2 lg:grid-cols-5">
      <Filter
        label="Agent"
        all="All agents"
        options={agents.map(({ name, displayName }) => ({ id: name, label: displayName }))}
        {...filter("agent")}
      />
      <Filter
        label="Workflow"
        all="All workflows"
        options={workflows.map(({ name }) => ({ id: name, label: name }))}
        {...filter("workflow")}
      />
      <Filter
        label="Status"
        all="Any status"
        options={Object.entries(statuses).map(([id, { label }]) => ({ id, label }))}
        {...filter("status")}
      />
      <Filter
        label="Children"
        all="With children"
        options={[{ id: "false", label: "No children" }]}
        {...filter("children")}
      />
      {useIsAdmin() && (
        <Filter
          label="Started by"
          all="All members"
          options={[{ id: "own", label: "Only mine" }]}
          {...filter("scope")}
        />
      )}
    </div>
  );
}

function NoExecutions(): ReactNode {
  const [{ dialog: _, ...filters }] = useSearchState(from);
  if (!Object.values(filters).some(Boolean)) {
    return (
      <EmptyState
        icon={ListTree}
        title="No executions yet"
        action={
          <Link from={from} to="/o/$organizationId/chat" className={buttonClass()}>
            Start a chat
          </Link>
        }
      >
        Run an agent or a workflow, or send a message in a chat, and you can follow its work here.
      </EmptyState>
    );
  }
  const clear = (
    <Link from={from} search={{}} className={buttonClass()}>
      Clear filters
    </Link>
  );
  return (
    <EmptyState icon={SearchX} title="No executions match" action={clear}>
      None of the executions that are kept fits these filters.
    </EmptyState>
  );
}

export function ExecutionsPage(): ReactNode {
  const [{ agent, workflow, status, scope, children, dialog }, go] = useSearchState(from);
  const query = useExecutions({
    ...{ agent, workflow },
    status: status as ExecutionSummary["status"] | undefined,
    scope: scope === "own" ? scope : undefined,
    children: children === "false" ? children : undefined,
  });
  return (
    <Page
      title="Executions"
      description="What agents and workflows are doing, and have done."
      actions={
        <Button variant="primary" icon={Play} onClick={() => go({ dialog: "run" })}>
          Run an agent
        </Button>
      }
    >
      <Filters />
      <QueryView query={query}>
        {(found) => (found.length > 0 ? <ExecutionList label="Executions" executions={found} /> : <NoExecutions />)}
      </QueryView>
      <LoadMore query={query}>Show older executions</LoadMore>
      {dialog === "run" && <RunDialog agentName={agent} onClose={() => go({ dialog: undefined })} />}
    </Page>
  );
}
