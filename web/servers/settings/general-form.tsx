import { type ReactNode, useState } from "react";
import { fieldError } from "../../api/errors.ts";
import { TextAreaField, TextField } from "../../ui/field.tsx";
import { LookalikeWarnings, moveLabel } from "../credentials/lookalike-warnings.tsx";
import { moveStored } from "../credentials/move-secret.ts";
import { type ServerChange, useUpdateServer } from "../mutations.ts";
import type { Server } from "../queries.ts";
import { SettingsForm } from "./settings-form.tsx";

export function GeneralForm({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  const [change, setChange] = useState<ServerChange>({});
  const { title, description } = { ...server, ...change };

  return (
    <SettingsForm
      label="General"
      update={update}
      change={change}
      fields={["title", "description"]}
      onSaved={() => setChange({})}
    >
      <TextField
        label="Title"
        placeholder={server.name}
        value={title ?? ""}
        onValue={(title) => setChange({ ...change, title: title || null })}
        error={fieldError(update.error, "title")}
      />
      <TextAreaField
        label="Description"
        spellCheck
        className="sm:min-h-16"
        value={description ?? ""}
        onValue={(description) => setChange({ ...change, description: description || null })}
        error={fieldError(update.error, "description")}
      />
      <LookalikeWarnings
        // Those that are stored already have their warning at the top of the page.
        fields={change}
        action={moveLabel(server)}
        pending={update.isPending}
        onMove={(found) =>
          update.mutate(
            { ...change, ...moveStored({ ...server, ...{ title, description } }, found) },
            { onSuccess: () => setChange({}) },
          )
        }
      />
    </SettingsForm>
  );
}
