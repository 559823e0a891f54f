import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { fieldError } from "../api/errors.ts";
import { type Repository, useRepositories } from "../repositories/queries.ts";
import { buttonClass } from "../ui/button.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { SelectField, TextField } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { useCreateWorkspace, type Workspace } from "./queries.ts";

type Props = { onCreated(workspace: Workspace): void };

function Fields({ repositories, onCreated }: Props & { repositories: Repository[] }): ReactNode {
  const create = useCreateWorkspace();
  const [repositoryId, setRepositoryId] = useState(repositories[0]?.id ?? "");
  const [name, setName] = useState("");
  return (
    <DialogForm
      action="Create"
      change={create}
      fields={["name"]}
      onSubmit={() => create.mutate({ repositoryId, name }, { onSuccess: onCreated })}
    >
      <SelectField label="Repository" value={repositoryId} onValue={setRepositoryId}>
        {repositories.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      <TextField
        label="Name"
        required
        placeholder="fix-login"
        hint="Its branch is named patchbay/, then this, then a few random characters."
        value={name}
        onValue={setName}
        error={fieldError(create.error, "name")}
      />
    </DialogForm>
  );
}

/** It belongs in a dialog. */
export function WorkspaceForm({ onCreated }: Props): ReactNode {
  const register = (
    <Link
      to="/o/$organizationId/settings/repositories"
      params={useOrganizationParams()}
      search={{ dialog: "register" }}
      className={buttonClass()}
    >
      Register repository
    </Link>
  );
  return (
    <QueryView query={useRepositories()}>
      {(all) => {
        const own = all.filter(({ isOwn }) => isOwn);
        if (own.length > 0) return <Fields repositories={own} onCreated={onCreated} />;
        return <Notice action={register}>A workspace is a copy of a repository of your own, and you have none.</Notice>;
      }}
    </QueryView>
  );
}
