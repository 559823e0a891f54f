import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { Revealed } from "../servers/changes/diff-view.tsx";
import { Badge } from "../ui/badge.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Rows } from "../ui/rows.tsx";
import { useCommits, type Workspace } from "./queries.ts";

export function shortId(commit: string): string {
  return commit.slice(0, 7);
}

/** The commits that were made in a workspace, each with a link to its own diff. */
export function CommitList({ workspace: { id: workspaceId, pushedCommit } }: { workspace: Workspace }): ReactNode {
  const params = { ...useOrganizationParams(), workspaceId };
  return (
    <QueryView query={useCommits(workspaceId)}>
      {(commits) => {
        if (commits.length === 0) return <p className="text-muted">Nothing has been committed yet.</p>;
        const firstPushed = commits.findIndex(({ id }) => id === pushedCommit);
        return (
          <Rows label="Commits" items={commits}>
            {({ id, message, author, date }, index) => (
              <li key={id} className="flex items-start gap-3 px-4 py-2.5">
                <div className="min-w-0 flex-1">
                  <p className="whitespace-pre-wrap first-line:font-medium">
                    <Revealed multiline text={message} />
                  </p>
                  <p className="text-muted text-xs/5">
                    <Link
                      to="/o/$organizationId/workspaces/$workspaceId"
                      params={params}
                      search={{ tab: "commits", commit: id }}
                      className="link font-mono"
                    >
                      {shortId(id)}
                    </Link>{" "}
                    by {author}, <RelativeTime value={date} />
                  </p>
                </div>
                {firstPushed !== -1 && index >= firstPushed ? (
                  <Badge tone="good">Pushed</Badge>
                ) : (
                  <Badge>Not pushed</Badge>
                )}
              </li>
            )}
          </Rows>
        );
      }}
    </QueryView>
  );
}
