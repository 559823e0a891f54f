import { useNavigate } from "@tanstack/react-router";
import { Trash } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOrganizationParams } from "../../accounts/queries.ts";
import { Button } from "../../ui/button.tsx";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { toast } from "../../ui/toast.tsx";
import { displayName } from "../labels.ts";
import { deleteServer } from "../mutations.ts";
import type { Server } from "../queries.ts";

export function DeleteServer({ server }: { server: Server }): ReactNode {
  const navigate = useNavigate();
  const params = useOrganizationParams();
  const [open, setOpen] = useState(false);

  async function confirm(): Promise<void> {
    await deleteServer(server.id);
    toast(`Deleted ${displayName(server)}`);
    await navigate({ to: "/o/$organizationId/settings/servers", params, replace: true });
  }

  return (
    <>
      <Button icon={Trash} className="self-start text-bad" onClick={() => setOpen(true)}>
        Delete server
      </Button>
      <ConfirmDialog
        open={open}
        onClose={() => setOpen(false)}
        title={`Delete ${displayName(server)}?`}
        action="Delete server"
        onConfirm={confirm}
      >
        This deletes <code className="text-ink">{server.name}</code>, owned by {server.ownerName} ({server.ownerEmail}),
        with its stored secrets, tool switches and members' logins.
        {server.type === "stdio" && " Its process is stopped, and its install and its own files are removed."} It cannot
        be undone.
      </ConfirmDialog>
    </>
  );
}
