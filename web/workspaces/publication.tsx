import type { ReactNode } from "react";
import type { Approval } from "../approvals/queries.ts";
import { useExecution } from "../executions/queries.ts";
import { Notice } from "../ui/notice.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Changes } from "./changes.tsx";
import { CommitList } from "./commit-list.tsx";
import { useDiff, useWorkspace, type Workspace } from "./queries.ts";
import { WorkspaceLink } from "./workspace-link.tsx";

type Props = { approval: Approval };

function Review({ approval, workspace }: Props & { workspace: Workspace }): ReactNode {
  const isPush = approval.toolName === "git_push";
  const of = isPush ? "committed" : "uncommitted";
  const query = useDiff(workspace.id, { of });
  return (
    <>
      <p className="-mt-2 text-muted">
        {isPush ? "To" : "On"} the branch <WorkspaceLink id={workspace.id}>{workspace.branch}</WorkspaceLink> of{" "}
        {workspace.repositoryName}.
      </p>
      <QueryView query={query}>
        {(diff) =>
          (isPush ? diff.head === approval.arguments.commit : diff.snapshot === approval.arguments.snapshot) ? (
            <>
              {isPush && <CommitList workspace={workspace} />}
              <Changes workspaceId={workspace.id} of={of} diff={diff} />
            </>
          ) : (
            <Notice tone="warn" title="This call does not name the workspace as it is now">
              It would do nothing. Deny it, and the agent can ask again.
            </Notice>
          )
        }
      </QueryView>
    </>
  );
}

function InWorkspace({ approval, id }: Props & { id: string }): ReactNode {
  return (
    <QueryView query={useWorkspace(id)}>
      {(workspace) => <Review approval={approval} workspace={workspace} />}
    </QueryView>
  );
}

function OfExecution({ approval, id }: Props & { id: string }): ReactNode {
  const title = approval.toolName === "git_push" ? "What would be pushed" : "What would be committed";
  return (
    <section aria-label={title} className="flex flex-col gap-3">
      <h2 className="font-semibold text-md">{title}</h2>
      <QueryView query={useExecution(id)}>
        {({ place }) => place?.workspaceId && <InWorkspace approval={approval} id={place.workspaceId} />}
      </QueryView>
    </section>
  );
}

/** The changes that a commit or a push waits to have confirmed. Shows nothing for any other approval. */
export function Publication({ approval }: Props): ReactNode {
  const { serverId, toolName, status, executionId } = approval;
  const publishes = serverId === null && (toolName === "git_commit" || toolName === "git_push");
  return publishes && status === "pending" && executionId && <OfExecution approval={approval} id={executionId} />;
}
