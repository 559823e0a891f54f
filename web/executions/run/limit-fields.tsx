import type { ReactNode } from "react";
import { DEFAULT_BUDGET } from "../../../workers/executions/budget.ts";
import type { Budget } from "../../../workers/executions/schemas.ts";
import { fieldError } from "../../api/errors.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import { TextField } from "../../ui/field.tsx";

export type LimitDraft = Partial<Record<keyof Budget, string>>;

const fields = [
  { name: "steps", label: "Steps", hint: "Turns of the model" },
  { name: "tokens", label: "Tokens", hint: "Children included" },
  { name: "cost", label: "Cost", hint: "In US dollars, with children" },
  { name: "seconds", label: "Seconds", hint: "Waiting does not count" },
  { name: "depth", label: "Depth", hint: "Levels of delegation" },
] as const;

export function limitsOf(draft: LimitDraft): Partial<Budget> {
  return Object.fromEntries(Object.entries(draft).flatMap(([name, text]) => (text ? [[name, Number(text)]] : [])));
}

type Props = { value: LimitDraft; onChange(value: LimitDraft): void; error: Error | null };

export function LimitFields({ value, onChange, error }: Props): ReactNode {
  return (
    <Disclosure title="Limits" open={fieldError(error, "limits") ? true : undefined}>
      <div className="grid grid-cols-2 gap-4 sm:grid-cols-3">
        {fields.map(({ name, ...labelling }) => (
          <TextField
            key={name}
            {...labelling}
            type="number"
            min={0}
            step={name === "cost" ? "any" : 1}
            placeholder={DEFAULT_BUDGET[name].toLocaleString("en")}
            value={value[name] ?? ""}
            onValue={(text) => onChange({ ...value, [name]: text })}
            error={fieldError(error, `limits.${name}`)}
          />
        ))}
      </div>
    </Disclosure>
  );
}
