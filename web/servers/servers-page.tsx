import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../lib/format.ts";
import { matches } from "../lib/matches.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { Button } from "../ui/button.tsx";
import { NoMatch } from "../ui/empty-state.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { AddServerDialog } from "./add/add-server-dialog.tsx";
import { showsFailure } from "./failures.ts";
import { targetOf } from "./labels.ts";
import { NoServers } from "./no-servers.tsx";
import { useServerPolicy } from "./policy.ts";
import { type Server, useServers } from "./queries.ts";
import { ServerList } from "./server-list.tsx";

const from = "/o/$organizationId/settings/servers";

/** Words that the filter finds a server by. The home page links to them. */
function statesOf({ status, heldToolCount, missing }: Server): string[] {
  return [status, heldToolCount > 0 ? "held" : "", missing.length > 0 ? "needs-credential" : ""];
}

export function ServersPage(): ReactNode {
  const [{ q }, change] = useSearchState(from);
  const servers = useServers();

  const { mayAdd } = useServerPolicy();
  const addButton = mayAdd && (
    <Button variant="primary" icon={Plus} onClick={() => change({ dialog: "add" })}>
      Add server
    </Button>
  );

  return (
    <Page
      title="MCP Servers"
      description="Connect a server once, and every client reaches its tools through Patchbay."
      actions={!servers.isPending && servers.data?.length !== 0 && addButton}
    >
      <QueryView query={servers}>
        {(all) => {
          if (all.length === 0) return <NoServers />;
          const shown = all.filter((one) =>
            matches(q, one.name, one.title, targetOf(one), one.ownerName, ...statesOf(one)),
          );
          const failed = all.filter(showsFailure).length;
          return (
            <div className="flex flex-col gap-3">
              <div className="flex flex-wrap items-center justify-between gap-3">
                <FilterInput label="Filter servers" value={q} onChange={(q) => change({ q })} />
                <p className="text-muted">
                  {count(all.length, "server")}
                  {failed > 0 && `, ${failed} failed`}
                </p>
              </div>
              {shown.length > 0 ? (
                <ServerList servers={shown} />
              ) : (
                <NoMatch noun="servers" filter={q} onClear={() => change({ q: undefined })} />
              )}
            </div>
          );
        }}
      </QueryView>
      <AddServerDialog />
    </Page>
  );
}
