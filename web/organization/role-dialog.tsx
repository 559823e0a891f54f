import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useMe } from "../accounts/queries.ts";
import { api, unwrap } from "../api/client.ts";
import { Dialog } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toast.tsx";
import { type Member, useRefreshAll } from "./queries.ts";
import { outranks, RoleField, roles } from "./roles.tsx";

type Props = { member: Member; onClose(): void };

function RoleForm({ member, onClose }: Props): ReactNode {
  const isSelf = useMe().member.id === member.id;
  const refreshAll = useRefreshAll();
  const [role, setRole] = useState(member.role);
  const change = useMutation({
    mutationFn: () => unwrap(api.members[":id"].$put({ param: { id: member.id }, json: { role } })),
    async onSuccess() {
      await refreshAll();
      toast(`Changed the role of ${member.name} to ${roles[role].label}`);
      onClose();
    },
  });

  return (
    <DialogForm action="Change role" change={change} disabled={role === member.role} onSubmit={change.mutate}>
      <RoleField value={role} onValue={setRole} />
      {isSelf && outranks(member.role, role) && !change.error && (
        <Notice tone="warn">You cannot undo this yourself. Someone else would have to give you the role back.</Notice>
      )}
    </DialogForm>
  );
}

export function RoleDialog({ open, member, onClose }: Props & { open: boolean }): ReactNode {
  return (
    <Dialog open={open} onClose={onClose} title={`Change the role of ${member.name}`} description={member.email}>
      <RoleForm member={member} onClose={onClose} />
    </Dialog>
  );
}
