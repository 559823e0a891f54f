import { type ReactNode, useState } from "react";
import { changedFields } from "../../lib/changed-fields.ts";
import { useUpdateServer } from "../mutations.ts";
import { MountsField, NetworkField } from "../program/reach-fields.tsx";
import type { Server } from "../queries.ts";
import { SettingsForm } from "./settings-form.tsx";

type Reach = Partial<Pick<Server, "mounts" | "network">>;

export function ReachForm({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  const [edits, setEdits] = useState<Reach>({});
  const { mounts, network } = { ...server, ...edits };
  return (
    <SettingsForm
      label="Reach"
      update={update}
      change={changedFields<Reach>(server, edits)}
      fields={["mounts"]}
      onSaved={() => setEdits({})}
    >
      <MountsField mounts={mounts} onChange={(mounts) => setEdits({ ...edits, mounts })} error={update.error} />
      <NetworkField value={network} onValue={(network) => setEdits({ ...edits, network })} />
    </SettingsForm>
  );
}
