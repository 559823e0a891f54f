import { Link, useParams, useSearch } from "@tanstack/react-router";
import { Play, Plus, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../lib/format.ts";
import { matches } from "../lib/matches.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { Button, buttonClass } from "../ui/button.tsx";
import { EmptyState, NoMatch } from "../ui/empty-state.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { ListSection } from "../ui/list-section.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Rows } from "../ui/rows.tsx";
import { BLANK, examples } from "./examples.ts";
import { NewWorkflow } from "./new-workflow.tsx";
import { useWorkflows, type WorkflowSummary } from "./queries.ts";
import { RunWorkflowDialog } from "./run-dialog.tsx";

const from = "/o/$organizationId/workflows";
const rowClass = "flex flex-wrap items-center gap-x-6 gap-y-2 px-4 py-3";

function WorkflowList({ workflows }: { workflows: WorkflowSummary[] }): ReactNode {
  const [{ q, run }, go] = useSearchState(from);
  const params = useParams({ from });
  const found = workflows.filter(({ name, description }) => matches(q, name, description));
  const toRun = workflows.find(({ name }) => name === run);
  if (workflows.length === 0) {
    return (
      <EmptyState
        icon={Workflow}
        title="No workflows yet"
        action={
          <Link from={from} search={{ new: "blank" }} className={buttonClass()}>
            Write a workflow
          </Link>
        }
      >
        Write one as YAML, or start from an example below.
      </EmptyState>
    );
  }
  return (
    <>
      <FilterInput label="Filter workflows" value={q} onChange={(q) => go({ q })} className="w-72" />
      {found.length === 0 ? (
        <NoMatch noun="workflows" filter={q} onClear={() => go({ q: undefined })} />
      ) : (
        <Rows label="Workflows" items={found}>
          {({ id, name, description, nodeCount, ownerName, updatedAt }) => (
            <li key={id} className={rowClass}>
              <div className="min-w-0 flex-1 basis-64">
                <Link
                  to="/o/$organizationId/workflows/$workflowName"
                  params={{ ...params, workflowName: name }}
                  className="rounded-xs font-medium hover:underline"
                >
                  {name}
                </Link>
                <p className="line-clamp-2 text-muted">{description}</p>
              </div>
              <p className="text-muted max-sm:grow max-sm:basis-40">
                {count(nodeCount, "node")} · {ownerName} · <RelativeTime value={updatedAt} />
              </p>
              <Button icon={Play} aria-label={`Run ${name}`} onClick={() => go({ run: name })}>
                Run
              </Button>
            </li>
          )}
        </Rows>
      )}
      {toRun && <RunWorkflowDialog workflow={toRun} onClose={() => go({ run: undefined })} />}
    </>
  );
}

export function WorkflowsPage(): ReactNode {
  const draft = useSearch({ from }).new;
  const workflows = useWorkflows();
  if (draft) return <NewWorkflow key={draft} initial={examples.find(({ name }) => name === draft)?.yaml ?? BLANK} />;
  return (
    <Page
      title="Workflows"
      description="Agents and people in a fixed order, with branches and retries."
      actions={
        <Link from={from} search={{ new: "blank" }} className={buttonClass("primary")}>
          <Plus />
          New workflow
        </Link>
      }
    >
      <QueryView query={workflows}>{(loaded) => <WorkflowList workflows={loaded} />}</QueryView>
      <ListSection title="Examples" description="They use the built-in agents. You can edit one before you create it.">
        <Rows label="Examples" items={examples}>
          {({ name, title, summary }) => (
            <li key={name} className={rowClass}>
              <div className="min-w-0 flex-1 basis-64">
                <p className="font-medium">{title}</p>
                <p className="text-muted">{summary}</p>
              </div>
              <Link from={from} search={{ new: name }} className={buttonClass()}>
                Use example
              </Link>
            </li>
          )}
        </Rows>
      </ListSection>
    </Page>
  );
}
