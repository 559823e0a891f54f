import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { DialogActions, DialogClose } from "../../ui/dialog.tsx";
import { Form } from "../../ui/form.tsx";
import { NewSecret } from "./new-secret.tsx";
import { createWebhook } from "./queries.ts";
import { type Draft, DraftFields } from "./webhook-fields.tsx";

/** It belongs in a dialog. */
export function AddWebhook(): ReactNode {
  const create = useMutation({ mutationFn: createWebhook });
  const [edits, setEdits] = useState<Partial<Draft>>({});
  if (create.data) return <NewSecret webhook={create.data} />;

  const format = edits.url?.trim().startsWith("https://hooks.slack.com/") ? "slack" : "standard";
  const draft: Draft = { name: "", url: "", format, kinds: null, ...edits };
  return (
    <Form change={create} onSubmit={() => create.mutate(draft)}>
      <DraftFields draft={draft} error={create.error} onChange={(change) => setEdits({ ...edits, ...change })} />
      <DialogActions>
        <DialogClose />
        <Button type="submit" variant="primary" disabled={draft.kinds?.length === 0} pending={create.isPending}>
          Add webhook
        </Button>
      </DialogActions>
    </Form>
  );
}
