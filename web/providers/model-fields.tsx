import { type ComponentProps, type ReactNode, useId } from "react";
import type { RuntimeSettings } from "../../workers/agents/runtime-problems.ts";
import { fieldError } from "../api/errors.ts";
import { SelectField, TextField } from "../ui/field.tsx";
import { useModels, useProviders } from "./queries.ts";

type Effort = RuntimeSettings["reasoningEffort"];
type Model = Pick<RuntimeSettings, "provider" | "model">;
type Props<Value> = { value: Value; onValue(value: Value): void; error?: unknown };

export const efforts: Record<NonNullable<Effort>, string> = {
  off: "Off",
  low: "Low",
  medium: "Medium",
  high: "High",
  max: "Max",
};

/** Suggests what the provider lists, and takes any other name too. */
export function ModelField({ provider, ...rest }: { provider: string } & ComponentProps<typeof TextField>): ReactNode {
  const id = useId();
  const models = useModels(useProviders().data?.find(({ name }) => name === provider)).data ?? [];
  return (
    <>
      <TextField list={id} {...rest} />
      <datalist id={id}>
        {models.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
    </>
  );
}

/**
 * Choosing a provider also chooses its default model. With `inherited`, either may be left empty, and then that
 * provider's models are suggested.
 */
export function ModelFields({
  value,
  onValue,
  error,
  inherited,
}: Props<Model> & { inherited?: Partial<Model> }): ReactNode {
  const { provider, model } = value;
  const providers = useProviders().data ?? [];
  const choose = (name: string): void =>
    onValue({ provider: name, model: providers.find((each) => each.name === name)?.defaultModel ?? "" });
  return (
    <>
      <SelectField label="Provider" value={provider} onValue={choose} error={fieldError(error, "provider")}>
        {inherited && <option value="">Default</option>}
        {provider !== "" && !providers.some(({ name }) => name === provider) && <option>{provider}</option>}
        {providers.map(({ name, isSetUp }) => (
          <option key={name} value={name}>
            {isSetUp ? name : `${name} (not set up)`}
          </option>
        ))}
      </SelectField>
      <ModelField
        label="Model"
        provider={provider || (inherited?.provider ?? "")}
        required={!inherited}
        placeholder={inherited && (inherited.model ?? "Default")}
        value={model}
        onValue={(name) => onValue({ provider, model: name })}
        error={fieldError(error, "model")}
      />
    </>
  );
}

export function ReasoningField({ value, onValue, error }: Props<Effort>): ReactNode {
  return (
    <SelectField
      label="Reasoning"
      value={value ?? ""}
      onValue={(effort) => onValue((effort || null) as Effort)}
      error={fieldError(error, "reasoningEffort")}
    >
      <option value="">Default</option>
      {Object.entries(efforts).map(([effort, label]) => (
        <option key={effort} value={effort}>
          {label}
        </option>
      ))}
    </SelectField>
  );
}
