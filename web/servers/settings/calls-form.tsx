import { type ReactNode, useState } from "react";
import { fieldError } from "../../api/errors.ts";
import { TextField } from "../../ui/field.tsx";
import { type ServerChange, useUpdateServer } from "../mutations.ts";
import { ProtectionField } from "../protection-field.tsx";
import type { Server } from "../queries.ts";
import { SettingsForm } from "./settings-form.tsx";

export function CallsForm({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  const [change, setChange] = useState<ServerChange>({});
  const { protection, timeoutSeconds } = { ...server, ...change };

  return (
    <SettingsForm
      label="Calls"
      update={update}
      change={change}
      fields={["timeoutSeconds"]}
      onSaved={() => setChange({})}
    >
      <ProtectionField value={protection} onValue={(protection) => setChange({ ...change, protection })} />
      <TextField
        label="Time-out in seconds"
        hint="For one call. It starts again whenever the server reports progress."
        type="number"
        min={1}
        placeholder="Default"
        className="max-w-40"
        value={String(timeoutSeconds ?? "")}
        onValue={(value) => setChange({ ...change, timeoutSeconds: value === "" ? null : Number(value) })}
        error={fieldError(update.error, "timeoutSeconds")}
      />
    </SettingsForm>
  );
}
