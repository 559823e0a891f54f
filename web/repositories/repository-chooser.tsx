import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/button.tsx";
import { DialogClose } from "../ui/dialog.tsx";
import { SelectField } from "../ui/field.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { type Repository, useRepositories } from "./queries.ts";
import { RepositoryForm } from "./repository-form.tsx";

type Props = {
  /** A repository's id. */
  choice: string | undefined;
  onChoice(id: string): void;
  hint: ReactNode;
  children(repository: Repository): ReactNode;
};

function Choose({ own, choice, onChoice, hint, children }: Props & { own: Repository[] }): ReactNode {
  const [isRegistering, setRegistering] = useState(false);
  const repository = own.find(({ id }) => id === choice) ?? own[0];

  if (repository === undefined || isRegistering) {
    return (
      <RepositoryForm
        action="Register and scan"
        cancel={repository ? <Button onClick={() => setRegistering(false)}>Back</Button> : <DialogClose />}
        onSaved={({ id }) => {
          onChoice(id);
          setRegistering(false);
        }}
      >
        <p className="text-muted text-xs">{hint}</p>
      </RepositoryForm>
    );
  }
  return (
    <>
      <div className="grid grid-cols-1 items-end gap-2 sm:grid-cols-[minmax(0,1fr)_auto]">
        <SelectField label="Repository" value={repository.id} onValue={onChoice}>
          {own.map(({ id, name, branch }) => (
            <option key={id} value={id}>
              {branch ? `${name} (${branch})` : name}
            </option>
          ))}
        </SelectField>
        <Button icon={Plus} onClick={() => setRegistering(true)}>
          Register another
        </Button>
      </div>
      <p className="-mt-2.5 text-muted text-xs">{hint}</p>
      {children(repository)}
    </>
  );
}

/** Chooses or registers a repository, in a dialog. Only its owner may scan one, so other members' are not offered. */
export function RepositoryChooser(props: Props): ReactNode {
  return (
    <QueryView query={useRepositories()}>
      {(all) => <Choose {...props} own={all.filter(({ isOwn }) => isOwn)} />}
    </QueryView>
  );
}
