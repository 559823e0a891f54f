import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useRef, useState } from "react";
import { useOrganizationParams } from "../../accounts/queries.ts";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { toast, toastWarning } from "../../ui/toast.tsx";
import type { Agent } from "../queries.ts";
import { AgentForm } from "./agent-form.tsx";

type Props = {
  /** The one to edit. Without it, one is created, and its page opens. */
  agent?: Agent;
  /** The team that a new agent starts with. */
  teamName?: string;
  onClose(): void;
};

/** Open for as long as it is mounted. */
export function AgentDialog({ agent, teamName, onClose }: Props): ReactNode {
  const navigate = useNavigate();
  const params = useOrganizationParams();
  const isEdited = useRef(false);
  const [isLeaving, setLeaving] = useState(false);

  function onSaved({
    name,
    displayName,
    restoredAt,
    warnings = [],
  }: Agent & { warnings?: { message: string }[] }): void {
    toast(`${agent ? "Saved" : restoredAt ? "Restored" : "Created"} ${displayName}`);
    for (const { message } of warnings) toastWarning(message);
    if (agent) onClose();
    else void navigate({ to: "/o/$organizationId/agents/$agentName", params: { ...params, agentName: name } });
  }

  return (
    <Dialog
      open
      wide="extra"
      onClose={() => (isEdited.current ? setLeaving(true) : onClose())}
      title={agent ? `Edit ${agent.displayName}` : "Create an agent"}
      description={
        agent
          ? "A change to its tools holds at once, for every client that is connected as this agent."
          : "An agent has instructions and an exact set of tools, at an endpoint of its own."
      }
    >
      <AgentForm agent={agent} teamName={teamName} editedRef={isEdited} onSaved={onSaved} />
      <ConfirmDialog
        open={isLeaving}
        onClose={() => setLeaving(false)}
        title="Discard your changes?"
        action="Discard"
        onConfirm={async () => onClose()}
      >
        They have not been saved.
      </ConfirmDialog>
    </Dialog>
  );
}
