import type { ReactNode } from "react";
import { useRepositories } from "../repositories/queries.ts";
import { SelectField } from "../ui/field.tsx";
import { useWorkspaces } from "./queries.ts";

export type PlaceValue = { repo_path?: string | null; workspace_id?: string | null };

type Props = { value: PlaceValue; onChange(value: PlaceValue): void };

/** Where an execution works: one of the member's repositories, and perhaps a workspace of it. */
export function PlaceFields({ value, onChange }: Props): ReactNode {
  const repositoriesQuery = useRepositories();
  const workspacesQuery = useWorkspaces();
  const repositories = repositoriesQuery.data?.filter(({ isOwn }) => isOwn);
  const own = workspacesQuery.data?.filter(({ isOwn }) => isOwn);
  const repositoryId = value.repo_path || own?.find(({ id }) => id === value.workspace_id)?.repositoryId;
  const workspaces = own?.filter((each) => each.repositoryId === repositoryId);
  const readOnly = `Without one, agents can only read.${workspaces?.length === 0 ? " Create one under Workspaces." : ""}`;

  return (
    <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
      <SelectField
        label="Repository"
        note="Optional"
        hint={
          repositories?.length === 0
            ? "You have none. Register one under Repositories."
            : repositoriesQuery.error?.message
        }
        disabled={!repositories?.length}
        value={repositoryId ?? ""}
        onValue={(id) => onChange({ repo_path: id || null, workspace_id: null })}
      >
        <option value="">None</option>
        {repositories?.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      <SelectField
        label="Workspace"
        note="Optional"
        hint={workspacesQuery.error?.message ?? (repositoryId && !value.workspace_id && readOnly)}
        disabled={!workspaces?.length}
        value={value.workspace_id ?? ""}
        onValue={(id) => onChange({ repo_path: repositoryId, workspace_id: id || null })}
      >
        <option value="">None</option>
        {workspaces?.map(({ id, branch }) => (
          <option key={id} value={id}>
            {branch}
          </option>
        ))}
      </SelectField>
    </div>
  );
}
