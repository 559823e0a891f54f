import type { ReactNode } from "react";
import { Form, FormError, SaveButton } from "../../ui/form.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import type { ServerChange, useUpdateServer } from "../mutations.ts";
import type { Server } from "../queries.ts";

type Props = {
  label: string;
  update: ReturnType<typeof useUpdateServer>;
  /** Only what was edited, so that saving never undoes what a colleague changed meanwhile. */
  change: ServerChange;
  /** The fields that show their own errors. */
  fields: string[];
  onSaved(server: Server): void;
  children: ReactNode;
};

export function SettingsForm({ label, update, change, fields, onSaved, children }: Props): ReactNode {
  const edited = Object.keys(change).length > 0;
  function save(): void {
    update.mutate(change, {
      onSuccess: (server) => {
        // The failure is shown at the top of the page, which may be far from this form.
        const failedNow = server.status === "failed" && (server.lastTestedAt ?? "") >= server.updatedAt;
        if (failedNow) toastError(new Error(`Saved, but the test failed. ${server.lastError}`));
        else toast("Settings saved");
        onSaved(server);
      },
    });
  }
  return (
    <Form aria-label={label} onSubmit={save} className="max-w-xl">
      {children}
      <FormError error={update.error} fields={fields} />
      <SaveButton edited={edited} pending={update.isPending} />
    </Form>
  );
}
