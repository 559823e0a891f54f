import { Link } from "@tanstack/react-router";
import { Pencil, Trash } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { useAgents } from "../agents/queries.ts";
import { useIsAdmin } from "../organization/roles.tsx";
import { useServers } from "../servers/queries.ts";
import { UsedBy } from "../servers/used-by.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { Badge } from "../ui/badge.tsx";
import { buttonClass, IconButton } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { Dependents, DependentsAmong } from "../ui/dependents.tsx";
import { Fact } from "../ui/facts.tsx";
import { Rows } from "../ui/rows.tsx";
import { toast } from "../ui/toast.tsx";
import { useWorkspaces } from "../workspaces/queries.ts";
import { deleteRepository, type Repository } from "./queries.ts";

const grid = "gap-x-4 lg:grid lg:grid-cols-[minmax(0,1fr)_10rem_8rem_10rem]";

type DeleteProps = { repository: Repository; users: string[] };

function RepositoryFacts({ repository: { id, ownerName }, users }: DeleteProps): ReactNode {
  return (
    <>
      <Fact label="Owner">{ownerName}</Fact>
      {users.length > 0 && <Dependents label="Servers" names={users} />}
      <DependentsAmong label="Workspaces" among={useWorkspaces()} where={({ repositoryId }) => repositoryId === id} />
      <DependentsAmong label="Agents from it" among={useAgents()} where={({ sourceRepoId }) => sourceRepoId === id} />
    </>
  );
}

function DeleteButton({ repository, users }: DeleteProps): ReactNode {
  const { id, name } = repository;
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton icon={Trash} label={`Delete ${name}`} onClick={() => setOpen(true)} />
      <ConfirmDialog
        open={open}
        onClose={() => setOpen(false)}
        title={users.length > 0 ? `${name} is in use` : `Delete ${name}?`}
        action="Delete repository"
        facts={<RepositoryFacts repository={repository} users={users} />}
        obstacle={users.length > 0 && "These servers are built from it, and have to be deleted first."}
        onConfirm={() => deleteRepository(id).then(() => toast(`Deleted ${name}`))}
      >
        Patchbay forgets its address and its token, and deletes its workspaces, with all that they have not pushed.
        Agents stay, and the repository itself is not touched.
      </ConfirmDialog>
    </>
  );
}

function RepositoryRow({ repository, onEdit }: { repository: Repository; onEdit(): void }): ReactNode {
  const { id, name, url, branch, hasToken, ownerName, isOwn } = repository;
  const params = useOrganizationParams();
  const mayAdd = useIsAdmin() && isOwn;
  const built = useServers().data?.filter(({ source }) => source?.kind === "repo" && source.repoId === id);
  return (
    <li className={`${grid} flex min-h-15 flex-wrap items-center gap-y-2 px-4 py-2.5`}>
      <div className="min-w-0 max-lg:w-full">
        <p className="flex items-center gap-2">
          <span className="truncate font-medium text-md">{name}</span>
          {branch && <span className="truncate font-mono text-muted text-xs">{branch}</span>}
          {hasToken && <Badge>Token stored</Badge>}
        </p>
        <p className="truncate text-muted text-xs/4.5">{url}</p>
      </div>
      {built ? <UsedBy servers={built} /> : <span />}
      <p className="flex min-w-0 items-center gap-2 text-muted max-lg:flex-1">
        <Avatar name={ownerName} />
        <span className="sr-only">Owner:</span>
        <span className="truncate">{ownerName}</span>
      </p>
      <div className="flex justify-end gap-1">
        {mayAdd && (
          <Link
            to="/o/$organizationId/settings/servers"
            params={params}
            search={{ dialog: "add", way: "repository", choice: id }}
            aria-label={`Scan ${name}`}
            className={buttonClass()}
          >
            Scan
          </Link>
        )}
        <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
        <DeleteButton repository={repository} users={built?.map((server) => server.name) ?? []} />
      </div>
    </li>
  );
}

export function RepositoryList({
  repositories,
  onEdit,
}: {
  repositories: Repository[];
  onEdit(id: string): void;
}): ReactNode {
  return (
    <Rows label="Repositories" items={repositories} columns={{ grid, titles: ["Repository", "Used by", "Owner"] }}>
      {(repository) => (
        <RepositoryRow key={repository.id} repository={repository} onEdit={() => onEdit(repository.id)} />
      )}
    </Rows>
  );
}
