import { useNavigate, useParams } from "@tanstack/react-router";
import { RefreshCw, Trash } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { hasStatus } from "../api/errors.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { BackLink, RecordNotFound } from "../shell/back-link.tsx";
import { Button } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { toast } from "../ui/toast.tsx";
import { Changes } from "./changes.tsx";
import { CommitList, shortId } from "./commit-list.tsx";
import { deleteWorkspace, refreshWorkspace, useDiff, useWorkspace, type Workspace } from "./queries.ts";

const from = "/o/$organizationId/workspaces/$workspaceId";

const tabs = [
  { id: "all", label: "All changes" },
  { id: "uncommitted", label: "Uncommitted" },
  { id: "commits", label: "Commits" },
] as const;

function ChangesOf(source: { workspaceId: string; of: string }): ReactNode {
  const query = useDiff(source.workspaceId, { of: source.of });
  return <QueryView query={query}>{(diff) => <Changes key={source.of} {...source} diff={diff} />}</QueryView>;
}

function Review({ workspace }: { workspace: Workspace }): ReactNode {
  const [{ tab, commit }, go] = useSearchState(from);
  const open = tabs.find(({ id }) => id === tab)?.id ?? "all";
  return (
    <Tabs label="Review" tabs={tabs} value={open} onChange={(tab) => go({ tab, commit: undefined })}>
      {open === "commits" ? <CommitList workspace={workspace} /> : <ChangesOf workspaceId={workspace.id} of={open} />}
      {open === "commits" && commit && (
        <>
          <h2 className="-mb-3 font-semibold text-md">Commit {shortId(commit)}</h2>
          <ChangesOf workspaceId={workspace.id} of={commit} />
        </>
      )}
    </Tabs>
  );
}

function Actions({ workspace }: { workspace: Workspace }): ReactNode {
  const { id, name, ownerName, repositoryName, branch, pushedCommit } = workspace;
  const [isDeleting, setDeleting] = useState(false);
  const navigate = useNavigate();
  const params = useOrganizationParams();
  async function remove(): Promise<void> {
    await deleteWorkspace(id);
    toast(`Deleted ${name}`);
    await navigate({ to: "/o/$organizationId/workspaces", params });
  }
  return (
    <>
      <Button icon={RefreshCw} onClick={() => refreshWorkspace(id)}>
        Refresh
      </Button>
      <Button icon={Trash} onClick={() => setDeleting(true)}>
        Delete
      </Button>
      <ConfirmDialog
        open={isDeleting}
        onClose={() => setDeleting(false)}
        title={`Delete ${name}?`}
        action="Delete workspace"
        facts={
          <>
            <Fact label="Owner">{ownerName}</Fact>
            <Fact label="Branch">
              <code>{branch}</code> of {repositoryName}
            </Fact>
            <Fact label="Pushed">
              {pushedCommit ? (
                <>
                  Up to <code>{shortId(pushedCommit)}</code>
                </>
              ) : (
                "Nothing"
              )}
            </Fact>
          </>
        }
        onConfirm={remove}
      >
        All that has not been pushed is lost, and a command that runs in it is ended. A branch that was pushed stays.
      </ConfirmDialog>
    </>
  );
}

export function WorkspacePage(): ReactNode {
  const query = useWorkspace(useParams({ from }).workspaceId);
  const back = <BackLink to="/o/$organizationId/workspaces" />;
  if (hasStatus(query.error, 404)) {
    return (
      <Page title="Workspace" back={back}>
        <RecordNotFound title="No such workspace" list="/o/$organizationId/workspaces">
          It has been deleted, or is another member's.
        </RecordNotFound>
      </Page>
    );
  }
  return (
    <Page
      title={query.data?.name ?? "Workspace"}
      back={back}
      actions={query.data && <Actions workspace={query.data} />}
    >
      <QueryView query={query}>
        {(workspace) => (
          <>
            <Facts>
              <Fact label="Repository">{workspace.repositoryName}</Fact>
              <Fact label="Branch">
                <code>{workspace.branch}</code>, from <code>{shortId(workspace.baseCommit)}</code>
              </Fact>
              <Fact label="Last change">
                <RelativeTime value={workspace.updatedAt} />
              </Fact>
            </Facts>
            {workspace.isOwn ? (
              <Review workspace={workspace} />
            ) : (
              <Notice>Only its owner, {workspace.ownerName}, can see its changes.</Notice>
            )}
          </>
        )}
      </QueryView>
    </Page>
  );
}
