import { useNavigate } from "@tanstack/react-router";
import { Trash } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOrganizationParams } from "../../accounts/queries.ts";
import { useAgents } from "../../agents/queries.ts";
import { Button } from "../../ui/button.tsx";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { DependentsAmong } from "../../ui/dependents.tsx";
import { Fact } from "../../ui/facts.tsx";
import { toast } from "../../ui/toast.tsx";
import { displayName } from "../labels.ts";
import { deleteServer } from "../mutations.ts";
import type { Server } from "../queries.ts";

function ServerFacts({ server: { name, ownerName, ownerEmail } }: { server: Server }): ReactNode {
  return (
    <>
      <Fact label="Name" code>
        {name}
      </Fact>
      <Fact label="Owner">
        {ownerName} ({ownerEmail})
      </Fact>
      <DependentsAmong
        label="Agents that lose it"
        among={useAgents()}
        where={({ externalMcpServers }) => externalMcpServers.includes(name)}
      />
    </>
  );
}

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
        facts={<ServerFacts server={server} />}
        onConfirm={confirm}
      >
        Every client loses its tools. Its stored secrets, tool switches and members' logins are deleted.
        {server.type === "stdio" && " Its process is stopped, and its install and its own files are removed."} It cannot
        be undone.
      </ConfirmDialog>
    </>
  );
}
