import type { ReactNode } from "react";
import { RepositoryChooser } from "../../repositories/repository-chooser.tsx";
import { EntryPicker } from "./entry-picker.tsx";
import type { Adding } from "./new-server-form.tsx";

type Props = Adding & { choice: string | undefined; onChoice(id?: string): void; onBundle(): void };

export function RepositoryWay({ choice, onChoice, onBundle, onCreated }: Props): ReactNode {
  const bundleOffer = (
    <>
      Code that is in no repository can be{" "}
      <button type="button" className="link" onClick={onBundle}>
        uploaded as a zip
      </button>
      .
    </>
  );
  return (
    <RepositoryChooser choice={choice} onChoice={onChoice} hint={bundleOffer}>
      {(repository) => <EntryPicker key={repository.id} repository={repository} onCreated={onCreated} />}
    </RepositoryChooser>
  );
}
