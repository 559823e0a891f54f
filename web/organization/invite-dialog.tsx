import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, unwrap } from "../api/client.ts";
import { fieldError } from "../api/errors.ts";
import { Dialog } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { TextField } from "../ui/field.tsx";
import { OneTimeLink } from "./one-time-link.tsx";
import { refreshInvitations } from "./queries.ts";
import { type Role, RoleField } from "./roles.tsx";

function InviteForm(): ReactNode {
  const [email, setEmail] = useState("");
  const [role, setRole] = useState<Role>("member");
  const invite = useMutation({
    mutationFn: () => unwrap(api.invitations.$post({ json: { email, role } })),
    onSuccess: () => void refreshInvitations(),
  });
  if (invite.data) return <OneTimeLink title="Invitation link" recipient={invite.data.email} link={invite.data} />;

  return (
    <DialogForm action="Create link" change={invite} fields={["email"]} onSubmit={invite.mutate}>
      <TextField
        label="Email"
        type="email"
        hint="The address that they will sign in with."
        required
        value={email}
        onValue={setEmail}
        error={fieldError(invite.error, "email")}
      />
      <RoleField value={role} onValue={setRole} />
    </DialogForm>
  );
}

export function InviteDialog({ open, onClose }: { open: boolean; onClose(): void }): ReactNode {
  return (
    <Dialog open={open} onClose={onClose} title="Invite a member">
      <InviteForm />
    </Dialog>
  );
}
