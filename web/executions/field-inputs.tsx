import type { ReactNode } from "react";
import type { Field } from "../../workers/executions/schemas.ts";
import { cx } from "../lib/cx.ts";
import { SelectField, TextAreaField, TextField } from "../ui/field.tsx";
import { inWords, optionLabel } from "./labels.ts";

/** What has been typed or chosen, by the field's name. */
export type Draft = Map<string, string>;

const YES_OR_NO = [
  ["true", "Yes"],
  ["false", "No"],
];

export function draftOf(fields: Field[]): Draft {
  return new Map(fields.map((field) => [field.name, String(field.default ?? "")]));
}

/** Leaves out what is empty. */
export function valuesOf(fields: Field[], draft: Draft): Record<string, unknown> {
  return Object.fromEntries(
    fields.flatMap(({ name, type }) => {
      const text = draft.get(name);
      return text ? [[name, type === "number" ? Number(text) : type === "boolean" ? text === "true" : text]] : [];
    }),
  );
}

type InputProps = { field: Field; value: string; error: string | undefined; onValue(value: string): void };

function Suggestions({ field: { options = [] }, value, onValue }: InputProps): ReactNode {
  return (
    <div className="flex flex-wrap gap-2 empty:hidden">
      {[...new Set(options)].map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onValue(option)}
          className={cx(
            "min-h-8 rounded-md border px-3 py-1 text-left max-sm:min-h-11",
            option === value ? "border-accent bg-accent-soft" : "border-line-strong bg-raised shadow-xs hover:bg-hover",
          )}
        >
          {option}
        </button>
      ))}
    </div>
  );
}

function FieldInput(props: InputProps): ReactNode {
  const { field, ...wiring } = props;
  const { name, type, label = inWords(name), required, options = [] } = field;
  const shared = { ...wiring, label, required, note: required ? undefined : "Optional" };
  if (type === "number") return <TextField {...shared} type="number" step="any" />;
  if (type === "select" || type === "boolean") {
    const choices =
      type === "boolean" ? YES_OR_NO : [...new Set(options)].map((option) => [option, optionLabel(name, option)]);
    return (
      <SelectField {...shared}>
        <option value="">Choose…</option>
        {choices.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </SelectField>
    );
  }
  return (
    <>
      <Suggestions {...props} />
      {type === "text" ? (
        <TextAreaField {...shared} spellCheck autoCapitalize="sentences" />
      ) : (
        <TextField {...shared} />
      )}
    </>
  );
}

type Props = { fields: Field[]; value: Draft; onChange(value: Draft): void; errorOf(name: string): string | undefined };

/** The controls for the fields of a question or a human node. */
export function FieldInputs({ fields, value, onChange, errorOf }: Props): ReactNode {
  return fields.map((field) => (
    <FieldInput
      key={field.name}
      field={field}
      value={value.get(field.name) ?? ""}
      error={errorOf(field.name)}
      onValue={(text) => onChange(new Map(value).set(field.name, text))}
    />
  ));
}
