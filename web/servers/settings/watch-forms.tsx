import { type ReactNode, useState } from "react";
import { limits } from "../../../workers/platform/limits.ts";
import { fieldError } from "../../api/errors.ts";
import { count } from "../../lib/format.ts";
import { Choice, ChoiceGroup } from "../../ui/choice.tsx";
import { TextField } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toolChangeRules } from "../labels.ts";
import { type ServerChange, useUpdateServer } from "../mutations.ts";
import type { Server } from "../queries.ts";
import { SettingsForm } from "./settings-form.tsx";

const policies = [
  ["accept", "Accept and report"],
  ["hold", "Hold for review"],
] as const;

export function MonitoringForm({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  const [change, setChange] = useState<ServerChange>({});
  const { checkIntervalSeconds, toolChanges } = { ...server, ...change };

  return (
    <SettingsForm
      label="Monitoring"
      update={update}
      change={change}
      fields={["checkIntervalSeconds"]}
      onSaved={() => setChange({})}
    >
      <TextField
        label="Check interval in seconds"
        hint={`From ${limits.minCheckSeconds} to ${limits.maxCheckSeconds.toLocaleString("en")}, or empty for the default. A check never calls a tool.`}
        type="number"
        placeholder="Default"
        className="max-w-40"
        value={String(checkIntervalSeconds ?? "")}
        onValue={(value) => setChange({ ...change, checkIntervalSeconds: value === "" ? null : Number(value) })}
        error={fieldError(update.error, "checkIntervalSeconds")}
      />
      <ChoiceGroup label="Tool changes">
        {policies.map(([policy, label]) => (
          <Choice
            key={policy}
            type="radio"
            name="toolChanges"
            label={label}
            description={toolChangeRules[policy]}
            checked={toolChanges === policy}
            onChange={() => setChange({ ...change, toolChanges: policy })}
          />
        ))}
      </ChoiceGroup>
      {change.toolChanges === "accept" && server.heldToolCount > 0 && (
        <Notice tone="warn">Saving also accepts what is held now: {count(server.heldToolCount, "tool")}.</Notice>
      )}
    </SettingsForm>
  );
}

export function LoggingForm({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  const [change, setChange] = useState<ServerChange>({});
  const { logPayloads } = { ...server, ...change };

  return (
    <SettingsForm label="Activity log" update={update} change={change} fields={[]} onSaved={() => setChange({})}>
      <ChoiceGroup label="Contents of calls">
        <Choice
          type="checkbox"
          label="Keep arguments and results"
          description={`Of calls from now on, up to ${limits.loggedPayloadBytes / 1024} KiB of each. What is already kept stays until it expires.`}
          checked={logPayloads}
          onChange={({ target }) => setChange({ logPayloads: target.checked })}
        />
      </ChoiceGroup>
      {logPayloads && (
        <Notice tone="warn">
          Whoever made a call, and every admin, can read what it sent and received. Secrets that Patchbay knows are
          masked, but nothing else is.
        </Notice>
      )}
    </SettingsForm>
  );
}
