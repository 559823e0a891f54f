import { useMutation } from "@tanstack/react-query";
import { Trash } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, unwrap } from "../api/client.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogActions, DialogClose } from "../ui/dialog.tsx";
import { TextField } from "../ui/field.tsx";
import { Form, FormError } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import type { Organization } from "./queries.ts";

function ConfirmByName({ name }: { name: string }): ReactNode {
  const [confirm, setConfirm] = useState("");
  const remove = useMutation({
    mutationFn: () => unwrap(api.organization.$delete({ query: { confirm } })),
    // A new document, so that nothing of the organization stays in memory.
    onSuccess: () => location.assign("/"),
  });
  return (
    <Form change={remove} onSubmit={remove.mutate}>
      <Notice tone="warn">Everyone who belongs to no other organization loses their account, you included.</Notice>
      <TextField label={`Type “${name}” to confirm`} value={confirm} onValue={setConfirm} />
      <FormError error={remove.error} />
      <DialogActions>
        <DialogClose />
        <Button
          type="submit"
          variant="danger"
          disabled={confirm.trim() !== name}
          pending={remove.isPending || remove.isSuccess}
        >
          Delete organization
        </Button>
      </DialogActions>
    </Form>
  );
}

export function DeleteOrganization({ organization }: { organization: Organization }): ReactNode {
  const [open, setOpen] = useState(false);
  if (organization.isOperator) {
    return (
      <div className="max-w-xl">
        <Notice title="This is the operator's organization">
          It lasts as long as this Patchbay does. To erase it, stop Patchbay and delete its data folder, or its database
          on Cloudflare.
        </Notice>
      </div>
    );
  }
  return (
    <>
      <Button icon={Trash} className="self-start text-bad" onClick={() => setOpen(true)}>
        Delete organization
      </Button>
      <Dialog
        open={open}
        onClose={() => setOpen(false)}
        title={`Delete ${organization.name}?`}
        description="This deletes its servers, secrets, logins, API keys and connected clients. It cannot be undone."
      >
        <ConfirmByName name={organization.name} />
      </Dialog>
    </>
  );
}
