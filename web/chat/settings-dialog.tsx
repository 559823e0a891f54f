import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useAgents } from "../agents/queries.ts";
import { RuntimeOverrideFields } from "../providers/runtime-override-fields.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { PlaceFields, type PlaceValue } from "../workspaces/place-fields.tsx";
import type { SettingsProps } from "./queries.ts";
import { useDialog } from "./use-dialog.ts";

export const RUNTIME_FIELDS = ["provider", "model", "reasoningEffort", "planMode"];

function SettingsForm({ settings, onChange }: SettingsProps): ReactNode {
  const agent = useAgents().data?.find(({ name }) => name === settings.agentName);
  const [overrides, setOverrides] = useState(settings.overrides);
  const [place, setPlace] = useState<PlaceValue>();
  const save = useMutation({ mutationFn: () => onChange({ overrides, ...place }), onSuccess: useDialog().close });
  return (
    <DialogForm action="Save" change={save} onSubmit={save.mutate} fields={RUNTIME_FIELDS}>
      <RuntimeOverrideFields value={overrides} onChange={setOverrides} inherited={agent} error={save.error} />
      <PlaceFields value={place ?? settings} onChange={setPlace} />
    </DialogForm>
  );
}

export function SettingsDialog(props: SettingsProps): ReactNode {
  const dialog = useDialog();
  return (
    <Dialog
      wide
      open={dialog.isOpen("settings")}
      onClose={dialog.close}
      title="Settings of this chat"
      description="They apply from your next message, also to the agents that it spawns. No agent is changed."
    >
      <SettingsForm {...props} />
    </Dialog>
  );
}
