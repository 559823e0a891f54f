import { FolderGit2, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { matches } from "../lib/matches.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogClose } from "../ui/dialog.tsx";
import { EmptyState, NoMatch } from "../ui/empty-state.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { toast } from "../ui/toast.tsx";
import { type Repository, useRepositories } from "./queries.ts";
import { RepositoryForm } from "./repository-form.tsx";
import { RepositoryList } from "./repository-list.tsx";

const from = "/o/$organizationId/settings/repositories";
const FILTER_FROM = 8;

export function RepositoriesPage(): ReactNode {
  const [{ q, dialog, id }, go] = useSearchState(from);
  const query = useRepositories();
  const show: typeof go = (search) => go({ dialog: undefined, id: undefined, ...search });
  const close = (): void => show({});
  const edited = dialog === "edit" ? query.data?.find((repository) => repository.id === id) : undefined;

  function saved({ name }: Repository): void {
    toast(`Saved ${name}`);
    close();
  }

  const registerButton = (
    <Button variant="primary" icon={Plus} onClick={() => show({ dialog: "register" })}>
      Register repository
    </Button>
  );
  return (
    <Page
      title="Repositories"
      description="Git repositories for agents to work in, or that hold MCP servers. An admin scans one of their own to add those."
      actions={!query.isPending && query.data?.length !== 0 && registerButton}
    >
      <QueryView query={query}>
        {(all) => {
          if (all.length === 0) {
            return (
              <EmptyState icon={FolderGit2} title="No repositories yet" action={registerButton}>
                Keep a Node or Python server beside your code. Patchbay finds it, installs it and stays on its commit.
              </EmptyState>
            );
          }
          const shown = all.filter(({ name, url, ownerName }) => matches(q, name, url, ownerName));
          return (
            <>
              {all.length > FILTER_FROM && (
                <FilterInput label="Filter repositories" value={q} onChange={(q) => show({ q })} />
              )}
              {shown.length > 0 ? (
                <RepositoryList repositories={shown} onEdit={(id) => show({ dialog: "edit", id })} />
              ) : (
                <NoMatch noun="repositories" filter={q} onClear={() => show({ q: undefined })} />
              )}
            </>
          );
        }}
      </QueryView>
      <Dialog
        open={dialog === "register"}
        onClose={close}
        title="Register a repository"
        description="Nothing is fetched until it is scanned."
      >
        <RepositoryForm action="Register" cancel={<DialogClose />} onSaved={saved} />
      </Dialog>
      {edited && (
        <Dialog
          open
          onClose={close}
          title={`Edit ${edited.name}`}
          description="Its servers stay on their commits until they are reinstalled."
        >
          <RepositoryForm stored={edited} action="Save" cancel={<DialogClose />} onSaved={saved} />
        </Dialog>
      )}
    </Page>
  );
}
