import { type ReactNode, useState } from "react";
import { runtimeProblems } from "../../../workers/agents/runtime-problems.ts";
import { api, unwrap } from "../../api/client.ts";
import { count } from "../../lib/format.ts";
import { ModelFields } from "../../providers/model-fields.tsx";
import { useDefaultModel, useProviders } from "../../providers/queries.ts";
import { Button } from "../../ui/button.tsx";
import { Choice, ChoiceGroup } from "../../ui/choice.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { DialogForm } from "../../ui/dialog-form.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { Agent } from "../queries.ts";
import { BulkOutcome, nameSome } from "./bulk-outcome.tsx";
import { useRosterChange } from "./mutations.ts";

export function ModelDialog({ agents, onClose }: { agents: Agent[]; onClose(): void }): ReactNode {
  const usual = useDefaultModel();
  const [chosen, setRuntime] = useState<typeof usual>();
  const runtime = chosen ?? usual;
  const [clears, setClears] = useState(false);
  const json = { agentNames: agents.map(({ name }) => name), ...runtime, clearIncompatibleSettings: clears };
  const update = useRosterChange(() => unwrap(api.agents["bulk-model"].$post({ json })));
  const providers = useProviders().data ?? [];
  const unfit = agents.filter((agent) =>
    runtimeProblems({ ...agent, ...runtime }, providers).some(
      ({ field }) => field === "planMode" || field === "reasoningEffort",
    ),
  );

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
        <DialogForm action="Change model" change={update} onSubmit={update.mutate} fields={["provider", "model"]}>
          <ModelFields value={runtime} onValue={setRuntime} error={update.error} />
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
