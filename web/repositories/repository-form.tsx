import { type ReactNode, useState } from "react";
import { fieldError } from "../api/errors.ts";
import { changedFields } from "../lib/changed-fields.ts";
import { useIsAdmin } from "../organization/roles.tsx";
import { useRunner } from "../runner/queries.ts";
import { Button } from "../ui/button.tsx";
import { DialogActions } from "../ui/dialog.tsx";
import { TextField } from "../ui/field.tsx";
import { Form, FormError } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { type Repository, type RepositoryChange, useSaveRepository } from "./queries.ts";

type Props = {
  stored?: Repository;
  action: string;
  /** The button beside the action. */
  cancel: ReactNode;
  onSaved(repository: Repository): void;
  children?: ReactNode;
};

function nameIn(url: string): string {
  return (
    url
      .trim()
      .replace(/\.git\/*$/, "")
      .split("/")
      .findLast(Boolean) ?? ""
  );
}

/** Registers a repository, or changes the `stored` one. It belongs in a dialog. */
export function RepositoryForm({ stored, action, cancel, onSaved, children }: Props): ReactNode {
  const save = useSaveRepository(stored?.id);
  const isAdmin = useIsAdmin();
  const takesFolders = useRunner().data?.readsLocalFolders && isAdmin;
  const [edits, setEdits] = useState<RepositoryChange>({});
  const { url = "", name = nameIn(url), branch = null, token } = { ...stored, ...edits };
  const isLocked = stored !== undefined && !isAdmin;
  const hasMoved = stored !== undefined && url.trim() !== stored.url;
  const change = {
    ...changedFields<RepositoryChange>(stored ?? {}, { name, url: url.trim(), branch }),
    ...(token !== undefined && { token }),
  };

  return (
    <Form change={save} onSubmit={() => save.mutate(change, { onSuccess: onSaved })}>
      <TextField
        label="Git URL"
        inputMode="url"
        placeholder="https://git.example.com/team/tools.git"
        hint={
          isLocked
            ? "Only admins change the URL or the branch."
            : takesFolders && "Or the absolute path of a folder on this machine."
        }
        required
        disabled={isLocked}
        value={url}
        onValue={(url) => setEdits({ ...edits, url })}
        error={fieldError(save.error, "url")}
      />
      {hasMoved && stored.hasToken && (
        <Notice tone="warn" title="Changing the URL drops the stored token">
          A token is only sent to the address that it was given for.
        </Notice>
      )}
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        <TextField
          label="Name"
          required
          value={name}
          onValue={(name) => setEdits({ ...edits, name })}
          error={fieldError(save.error, "name")}
        />
        <TextField
          label="Branch"
          placeholder="Its default branch"
          disabled={isLocked}
          value={branch ?? ""}
          onValue={(branch) => setEdits({ ...edits, branch: branch || null })}
          error={fieldError(save.error, "branch")}
        />
      </div>
      <TextField
        label="Access token"
        note="For a private repository"
        type="password"
        autoComplete="new-password"
        placeholder={stored?.hasToken && !hasMoved && token !== null ? "Stored. Type to replace it" : undefined}
        hint="A token that can read it, or user:token. It is sealed, and never shown again."
        disabled={token === null}
        value={token ?? ""}
        onValue={(token) => setEdits({ ...edits, token: token || undefined })}
        error={fieldError(save.error, "token")}
      />
      {stored?.hasToken && (
        <label className="-mt-2 flex w-fit items-center gap-2 max-sm:min-h-11">
          <input
            type="checkbox"
            className="size-3.5 accent-primary"
            checked={token === null}
            onChange={({ target }) => setEdits({ ...edits, token: target.checked ? null : undefined })}
          />
          Delete the stored token
        </label>
      )}
      {children}
      <FormError error={save.error} fields={["url", "name", "branch", "token"]} />
      <DialogActions>
        {cancel}
        <Button type="submit" variant="primary" disabled={Object.keys(change).length === 0} pending={save.isPending}>
          {action}
        </Button>
      </DialogActions>
    </Form>
  );
}
