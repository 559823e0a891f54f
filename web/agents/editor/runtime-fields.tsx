import type { ReactNode } from "react";
import { runtimeProblems } from "../../../workers/agents/runtime-problems.ts";
import { fieldError } from "../../api/errors.ts";
import { ModelFields, ReasoningField } from "../../providers/model-fields.tsx";
import { NoProvider } from "../../providers/no-provider.tsx";
import { useProviders } from "../../providers/queries.ts";
import { Button } from "../../ui/button.tsx";
import { SelectField } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { Draft, DraftProps } from "./draft.ts";

const remedies: Record<string, { cause: string; action: string; change: Partial<Draft> }> = {
  plan_mode_claude_only: {
    cause: "Plan mode needs Claude as the provider.",
    action: "Turn plan mode off",
    change: { planMode: false },
  },
  max_reasoning_opus_only: {
    cause: "Max reasoning needs a Claude Opus model.",
    action: "Use high reasoning",
    change: { reasoningEffort: "high" },
  },
};

export function RuntimeFields({ draft, error, onEdit }: DraftProps): ReactNode {
  const providers = useProviders().data ?? [];
  const conflicts = runtimeProblems(draft, providers).flatMap(({ code }) => remedies[code] ?? []);
  return (
    <>
      <div className="grid grid-cols-2 gap-4 max-sm:*:nth-[-n+2]:col-span-2">
        <ModelFields value={draft} onValue={onEdit} error={error} />
        <ReasoningField
          value={draft.reasoningEffort}
          onValue={(reasoningEffort) => onEdit({ reasoningEffort })}
          error={error}
        />
        <SelectField
          label="Plan mode"
          value={draft.planMode ? "on" : "off"}
          onValue={(mode) => onEdit({ planMode: mode === "on" })}
          error={fieldError(error, "planMode")}
        >
          <option value="off">Off</option>
          <option value="on">On</option>
        </SelectField>
      </div>
      <NoProvider name={draft.provider} />
      {conflicts.map(({ cause, action, change }) => (
        <Notice key={cause} tone="warn" action={<Button onClick={() => onEdit(change)}>{action}</Button>}>
          {cause}
        </Notice>
      ))}
    </>
  );
}
