import { type ReactNode, useState } from "react";
import { runtimeProblems } from "../../../workers/agents/runtime-problems.ts";
import { DEFAULT_PROVIDER, findProvider, PROVIDER_NAMES } from "../../../workers/providers/known.ts";
import { api, unwrap } from "../../api/client.ts";
import { fieldError } from "../../api/errors.ts";
import { count } from "../../lib/format.ts";
import { Button } from "../../ui/button.tsx";
import { Choice, ChoiceGroup } from "../../ui/choice.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { SelectField, TextField } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { Agent } from "../queries.ts";
import { BulkOutcome, nameSome } from "./bulk-outcome.tsx";
import { DialogForm } from "./dialog-form.tsx";
import { useRosterChange } from "./mutations.ts";

function defaultsOf(provider: string): { provider: string; model: string } {
  return { provider, model: findProvider(provider)?.defaultModel ?? "" };
}

export function ModelDialog({ agents, onClose }: { agents: Agent[]; onClose(): void }): ReactNode {
  const [runtime, setRuntime] = useState(defaultsOf(DEFAULT_PROVIDER));
  const [clears, setClears] = useState(false);
  const json = { agentNames: agents.map(({ name }) => name), ...runtime, clearIncompatibleSettings: clears };
  const update = useRosterChange(() => unwrap(api.agents["bulk-model"].$post({ json })));
  const unfit = agents.filter((agent) => runtimeProblems({ ...agent, ...runtime }).length > 0);

  return (
    <Dialog
      open
      onClose={onClose}
      title={`Change the model of ${count(agents.length, "agent")}`}
      description={update.data ? `To ${runtime.model}.` : `${nameSome(agents)}.`}
    >
      {update.data ? (
        <BulkOutcome agents={agents} verb="Updated" {...update.data}>
          {update.data.skipped.some(({ reason }) => reason === "incompatible-settings") && (
            <Button onClick={update.reset}>Back</Button>
          )}
        </BulkOutcome>
      ) : (
        <DialogForm action="Change model" change={update} fields={["model"]}>
          <SelectField label="Provider" value={runtime.provider} onValue={(name) => setRuntime(defaultsOf(name))}>
            {PROVIDER_NAMES.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </SelectField>
          <TextField
            label="Model"
            required
            value={runtime.model}
            onValue={(model) => setRuntime({ ...runtime, model })}
            error={fieldError(update.error, "model")}
          />
          <ChoiceGroup label="Incompatible settings">
            <Choice
              type="checkbox"
              label="Clear plan mode and max reasoning where they do not fit"
              description="Plan mode needs Claude, and max needs a Claude Opus model."
              checked={clears}
              onChange={({ target }) => setClears(target.checked)}
            />
          </ChoiceGroup>
          {unfit.length > 0 && (
            <Notice>
              This will {clears ? "clear a setting of" : "skip"} {nameSome(unfit)}.
            </Notice>
          )}
        </DialogForm>
      )}
    </Dialog>
  );
}
