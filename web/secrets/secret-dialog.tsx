import { type ReactNode, useState } from "react";
import { fieldError } from "../api/errors.ts";
import { count, someOf } from "../lib/format.ts";
import { useFullName } from "../runner/queries.ts";
import { Dialog } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { TextAreaField, TextField } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toast.tsx";
import { type Secret, useSetSecret } from "./queries.ts";

type Props = {
  secrets: Secret[] /** The row that was chosen, if it is not a new secret. */;
  chosen?: Secret;
  onClose(): void;
};

function SecretForm({ secrets, chosen, onClose }: Props): ReactNode {
  const set = useSetSecret();
  const prefix = useFullName("");
  const [typed, setTyped] = useState("");
  const [value, setValue] = useState("");
  const key = typed.startsWith(prefix) ? typed.slice(prefix.length) : typed;
  const name = chosen?.name ?? prefix + key;
  const existing = secrets.find((secret) => secret.name === name);

  function saved(): void {
    toast(`Saved ${name}`);
    onClose();
  }

  return (
    <DialogForm
      action="Save secret"
      change={set}
      fields={["key", "value"]}
      onSubmit={() => set.mutate({ name, value }, { onSuccess: saved })}
    >
      {!chosen && (
        <TextField
          label="Key"
          placeholder="GITHUB_TOKEN"
          hint={
            <>
              Stored as <code>{prefix + (key || "KEY")}</code>. A server that is pointed at it gets it as{" "}
              <code>{key || "KEY"}</code>.
            </>
          }
          className="font-mono"
          required
          value={typed}
          onValue={(text) => setTyped(text.trim())}
          error={fieldError(set.error, "key")}
        />
      )}
      {!chosen && existing?.origin === "organization" && !set.isPending && (
        <Notice tone="warn">There is a secret of this name. Saving replaces its value.</Notice>
      )}
      <TextAreaField
        label="Value"
        hint="It is sealed, and never shown again. It may have several lines."
        // Not a password input, which would drop the line breaks of a private key.
        className="[-webkit-text-security:disc]"
        autoComplete="off"
        required
        value={value}
        onValue={setValue}
        error={fieldError(set.error, "value")}
      />
      {existing && existing.usedBy.length > 0 && (
        <p className="text-muted">
          From the next call, it goes to {count(existing.usedBy.length, "server")}:{" "}
          {someOf(
            existing.usedBy.map(({ name }) => name),
            12,
          )}
          .
        </p>
      )}
    </DialogForm>
  );
}

export function SecretDialog({ open, ...props }: Props & { open: boolean }): ReactNode {
  const { chosen, onClose } = props;
  const title = chosen ? `${chosen.origin === "organization" ? "Replace" : "Set"} ${chosen.name}` : "Add a secret";
  return (
    <Dialog open={open} onClose={onClose} title={title}>
      <SecretForm {...props} />
    </Dialog>
  );
}
