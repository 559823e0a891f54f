import { useNavigate } from "@tanstack/react-router";
import { GitBranch, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { matches } from "../lib/matches.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { useRunner } from "../runner/queries.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState, NoMatch } from "../ui/empty-state.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Rows } from "../ui/rows.tsx";
import { useWorkspaces, type Workspace } from "./queries.ts";
import { WorkspaceForm } from "./workspace-form.tsx";
import { WorkspaceLink } from "./workspace-link.tsx";

const from = "/o/$organizationId/workspaces";
const FILTER_FROM = 8;
const grid = "gap-x-4 lg:grid lg:grid-cols-[minmax(0,1fr)_12rem_10rem_8rem]";

function RunnerLimits(): ReactNode {
  const runner = useRunner().data;
  if (runner === undefined || runner.confined) return null;
  if (!runner.available) {
    return (
      <Notice tone="warn" title="Workspaces need a runner">
        {runner.problem}
      </Notice>
    );
  }
  return (
    <Notice tone="warn" title={runner.runsCommands ? "Commands are not confined" : "Agents cannot run commands here"}>
      {runner.runsCommands
        ? "An agent that runs a command can read and change whatever the runner's user can, other workspaces included."
        : "They can still read, edit, commit and push."}{" "}
      {runner.confinementProblem}
    </Notice>
  );
}

function WorkspaceRow({ workspace }: { workspace: Workspace }): ReactNode {
  const { id, name, branch, repositoryName, ownerName, updatedAt } = workspace;
  return (
    <li>
      <WorkspaceLink
        id={id}
        className={`${grid} flex min-h-15 flex-wrap items-center gap-y-1 px-4 py-2.5 -outline-offset-2 hover:bg-hover/50`}
      >
        <div className="min-w-0 max-lg:w-full">
          <p className="truncate font-medium text-md">{name}</p>
          <p className="truncate font-mono text-muted text-xs/4.5">{branch}</p>
        </div>
        <p className="truncate">{repositoryName}</p>
        <p className="flex min-w-0 items-center gap-2 text-muted">
          <Avatar name={ownerName} />
          <span className="sr-only">Owner:</span>
          <span className="truncate">{ownerName}</span>
        </p>
        <p className="text-muted">
          <RelativeTime value={updatedAt} />
        </p>
      </WorkspaceLink>
    </li>
  );
}

export function WorkspacesPage(): ReactNode {
  const [{ q, dialog }, go] = useSearchState(from);
  const navigate = useNavigate({ from });
  const params = useOrganizationParams();
  const query = useWorkspaces();
  const show: typeof go = (search) => go({ dialog: undefined, ...search });
  const open = ({ id }: Workspace): void =>
    void navigate({
      to: "/o/$organizationId/workspaces/$workspaceId",
      params: { ...params, workspaceId: id },
      search: {},
      replace: true,
    });

  const createButton = (
    <Button variant="primary" icon={Plus} onClick={() => show({ dialog: "create" })}>
      Create workspace
    </Button>
  );
  return (
    <Page
      title="Workspaces"
      description="Working copies in which agents edit files and run commands. You confirm each commit and each push."
      actions={!query.isPending && query.data?.length !== 0 && createButton}
    >
      <RunnerLimits />
      <QueryView query={query}>
        {(all) => {
          if (all.length === 0) {
            return (
              <EmptyState icon={GitBranch} title="No workspaces yet" action={createButton}>
                Create one, and choose it when you run an agent. Without one, an agent can only read a repository.
              </EmptyState>
            );
          }
          const shown = all.filter((each) => matches(q, each.branch, each.repositoryName, each.ownerName));
          const columns = { grid, titles: ["Workspace", "Repository", "Owner", "Last change"] };
          return (
            <>
              {all.length > FILTER_FROM && (
                <FilterInput label="Filter workspaces" value={q} onChange={(q) => show({ q })} />
              )}
              {shown.length > 0 ? (
                <Rows label="Workspaces" items={shown} columns={columns}>
                  {(workspace) => <WorkspaceRow key={workspace.id} workspace={workspace} />}
                </Rows>
              ) : (
                <NoMatch noun="workspaces" filter={q} onClear={() => show({ q: undefined })} />
              )}
            </>
          );
        }}
      </QueryView>
      <Dialog
        open={dialog === "create"}
        onClose={() => show({})}
        title="Create a workspace"
        description="It starts at the head of the repository's branch. Nothing is pushed until you confirm it."
      >
        <WorkspaceForm onCreated={open} />
      </Dialog>
    </Page>
  );
}
