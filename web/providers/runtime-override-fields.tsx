import type { ReactNode } from "react";
import type { RuntimeSettings } from "../../workers/agents/runtime-problems.ts";
import { fieldError } from "../api/errors.ts";
import { SelectField } from "../ui/field.tsx";
import { ModelFields, ReasoningField } from "./model-fields.tsx";

/** Null or absent leaves a setting to whatever comes next in the order. */
type Overrides = { [Field in keyof RuntimeSettings]?: RuntimeSettings[Field] | null };

type Props = {
  value: Overrides;
  onChange(value: Overrides): void;
  /** What holds without an override, such as the agent's own settings. */
  inherited?: Partial<Pick<RuntimeSettings, "provider" | "model">>;
  error?: unknown;
};

export function RuntimeOverrideFields({ value, onChange, inherited = {}, error }: Props): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-4 max-sm:*:nth-[-n+2]:col-span-2">
      <ModelFields
        value={{ provider: value.provider ?? "", model: value.model ?? "" }}
        onValue={({ provider, model }) => onChange({ ...value, provider: provider || null, model: model || null })}
        inherited={inherited}
        error={error}
      />
      <ReasoningField
        value={value.reasoningEffort ?? null}
        onValue={(reasoningEffort) => onChange({ ...value, reasoningEffort })}
        error={error}
      />
      <SelectField
        label="Plan mode"
        value={String(value.planMode ?? "")}
        onValue={(mode) => onChange({ ...value, planMode: mode === "" ? null : mode === "true" })}
        error={fieldError(error, "planMode")}
      >
        <option value="">Default</option>
        <option value="false">Off</option>
        <option value="true">On</option>
      </SelectField>
    </div>
  );
}
