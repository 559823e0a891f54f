import type { ReactNode } from "react";
import { runtimeProblems } from "../../../workers/agents/runtime-problems.ts";
import { fieldError } from "../../api/errors.ts";
import { Button } from "../../ui/button.tsx";
import { SelectField } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { ModelFields } from "../model-fields.tsx";
import type { Draft, DraftProps } from "./draft.ts";

export const efforts: Record<NonNullable<Draft["reasoningEffort"]>, string> = {
  off: "Off",
  low: "Low",
  medium: "Medium",
  high: "High",
  max: "Max",
};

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
  const conflicts = runtimeProblems(draft).flatMap(({ code }) => remedies[code] ?? []);
  return (
    <>
      <div className="grid grid-cols-2 gap-4 max-sm:*:nth-[-n+2]:col-span-2 sm:grid-cols-[2fr_3fr_2fr_2fr]">
        <ModelFields value={draft} onValue={onEdit} error={error} />
        <SelectField
          label="Reasoning"
          value={draft.reasoningEffort ?? ""}
          onValue={(effort) => onEdit({ reasoningEffort: (effort || null) as Draft["reasoningEffort"] })}
          error={fieldError(error, "reasoningEffort")}
        >
          <option value="">Default</option>
          {Object.entries(efforts).map(([effort, label]) => (
            <option key={effort} value={effort}>
              {label}
            </option>
          ))}
        </SelectField>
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
      {conflicts.map(({ cause, action, change }) => (
        <Notice key={cause} tone="warn" action={<Button onClick={() => onEdit(change)}>{action}</Button>}>
          {cause}
        </Notice>
      ))}
    </>
  );
}
