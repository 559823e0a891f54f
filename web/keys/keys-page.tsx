import { KeyRound, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useSearchState } from "../lib/use-search-state.ts";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { CreateKeyDialog } from "./create-key-dialog.tsx";
import { KeyList } from "./key-list.tsx";
import { useKeys } from "./queries.ts";

const from = "/o/$organizationId/settings/keys";

export function KeysPage(): ReactNode {
  const [{ dialog }, go] = useSearchState(from);
  const query = useKeys();
  const show = (dialog?: string): void => go({ dialog });

  const createButton = (
    <Button variant="primary" icon={Plus} onClick={() => show("create")}>
      Create key
    </Button>
  );

  return (
    <Page
      title="API keys"
      description="A key acts as the member who made it, within its scopes."
      actions={!query.isPending && query.data?.length !== 0 && createButton}
    >
      <QueryView query={query}>
        {(keys) =>
          keys.length > 0 ? (
            <KeyList keys={keys} />
          ) : (
            <EmptyState icon={KeyRound} title="No API keys yet" action={createButton}>
              MCP clients and scripts sign in with a key. Give each its own, so that you can revoke one alone.
            </EmptyState>
          )
        }
      </QueryView>
      <CreateKeyDialog open={dialog === "create"} onClose={() => show()} />
    </Page>
  );
}
