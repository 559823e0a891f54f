import { type ReactNode, useState } from "react";
import { fieldError } from "../api/errors.ts";
import { ApiKeyField } from "../servers/connection-fields.tsx";
import { displayName } from "../servers/labels.ts";
import { useEnterKey } from "../servers/mutations.ts";
import { Steps } from "../servers/presets/method-fields.tsx";
import { usePresetOf } from "../servers/presets/queries.ts";
import type { Server } from "../servers/queries.ts";
import { Dialog } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { TextField } from "../ui/field.tsx";

type Props = { server: Server; onClose(): void };

function KeyForm({ server, onClose }: Props): ReactNode {
  const { personalKeys } = server;
  const enter = useEnterKey(server.id);
  const { method } = usePresetOf(server);
  const [apiKey, setApiKey] = useState("");
  const [values, setValues] = useState(new Map<string, string>());
  const entered = personalKeys.length > 0 ? { credentials: Object.fromEntries(values) } : { apiKey };
  return (
    <DialogForm
      action="Save key"
      change={enter}
      fields={["apiKey", ...personalKeys.map((key) => `credentials.${key}`)]}
      onSubmit={() => enter.mutate(entered, { onSuccess: onClose })}
    >
      <Steps steps={method?.steps ?? []} />
      {personalKeys.length === 0 && (
        <ApiKeyField required value={apiKey} onValue={setApiKey} error={fieldError(enter.error, "apiKey")} />
      )}
      {personalKeys.map((key) => {
        const { label = key, hint, example, secret = true } = method?.fields.find((field) => field.key === key) ?? {};
        return (
          <TextField
            key={key}
            {...{ label, hint }}
            {...(secret && { type: "password", autoComplete: "new-password" })}
            placeholder={example}
            required
            value={values.get(key) ?? ""}
            onValue={(value) => setValues(new Map(values).set(key, value))}
            error={fieldError(enter.error, `credentials.${key}`)}
          />
        );
      })}
    </DialogForm>
  );
}

export function PersonalKeyDialog({ open, server, onClose }: Props & { open: boolean }): ReactNode {
  const description = server.url
    ? `It is sealed, and sent only with your own calls, to ${new URL(server.url).host}.`
    : "It is sealed, and given only to a process of your own, which no other member's calls reach.";
  return (
    <Dialog open={open} onClose={onClose} title={`Your key for ${displayName(server)}`} description={description}>
      <KeyForm server={server} onClose={onClose} />
    </Dialog>
  );
}
