import type { ReactNode } from "react";
import { findProvider, PROVIDER_NAMES } from "../../workers/providers/known.ts";
import { fieldError } from "../api/errors.ts";
import { SelectField, TextField } from "../ui/field.tsx";

type Model = { provider: string; model: string };
type Props = { value: Model; onValue(value: Model): void; error: Parameters<typeof fieldError>[0] };

export function defaultsOf(provider: string): Model {
  return { provider, model: findProvider(provider)?.defaultModel ?? "" };
}

/** Choosing a provider also chooses its default model. */
export function ModelFields({ value: { provider, model }, onValue, error }: Props): ReactNode {
  return (
    <>
      <SelectField
        label="Provider"
        value={provider}
        onValue={(name) => onValue(defaultsOf(name))}
        error={fieldError(error, "provider")}
      >
        {PROVIDER_NAMES.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </SelectField>
      <TextField
        label="Model"
        required
        value={model}
        onValue={(name) => onValue({ provider, model: name })}
        error={fieldError(error, "model")}
      />
    </>
  );
}
