import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Repository, useRepositories } from "../../repositories/queries.ts";
import { RepositoryForm } from "../../repositories/repository-form.tsx";
import { Button } from "../../ui/button.tsx";
import { DialogClose } from "../../ui/dialog.tsx";
import { SelectField } from "../../ui/field.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { EntryPicker } from "./entry-picker.tsx";
import type { Adding } from "./new-server-form.tsx";

type Props = Adding & { choice: string | undefined; onChoice(id?: string): void; onBundle(): void };

function Choose({ own, choice, onChoice, onBundle, onCreated }: Props & { own: Repository[] }): ReactNode {
  const [isRegistering, setRegistering] = useState(false);
  const repository = own.find(({ id }) => id === choice) ?? own[0];
  const bundleOffer = (
    <p className="text-muted text-xs">
      Code that is in no repository can be{" "}
      <button type="button" className="link" onClick={onBundle}>
        uploaded as a zip
      </button>
      .
    </p>
  );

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
        {bundleOffer}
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
      <div className="-mt-2.5">{bundleOffer}</div>
      <EntryPicker key={repository.id} repository={repository} onCreated={onCreated} />
    </>
  );
}

/** Only its owner may scan a repository, so other members' are not offered. */
export function RepositoryWay(props: Props): ReactNode {
  return (
    <QueryView query={useRepositories()}>
      {(all) => <Choose {...props} own={all.filter(({ isOwn }) => isOwn)} />}
    </QueryView>
  );
}
