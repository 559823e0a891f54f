import type { ReactNode } from "react";
import { SelectField, TextAreaField, TextField } from "../ui/field.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { type Parameter, textFor } from "./arguments.ts";
import type { ArgumentsEditor } from "./use-arguments.ts";

const modes = [
  { id: "form", label: "Form" },
  { id: "json", label: "JSON" },
] as const;

function choiceLabel(json: string): string {
  return (json.startsWith('"') && JSON.parse(json)) || json;
}

type Props = {
  parameter: Parameter;
  editor: ArgumentsEditor;
  /** In place of the name and the type, for a form that is not meant for programmers. */
  label?: string;
};

export function ArgumentField({ parameter, editor, label }: Props): ReactNode {
  const { name, kind, type, required, description, choices } = parameter;
  const fallback = textFor(parameter, parameter.fallback);
  const shared = {
    label: label ?? <span className="font-mono">{name}</span>,
    note: label ? !required && "Optional" : `${type}${required ? ", required" : ""}`,
    hint: description,
    "aria-required": required,
    value: editor.draft.get(name) ?? "",
    onValue: (text: string): void => editor.setField(name, text),
    error: editor.problem?.parameter === name ? editor.problem.message : undefined,
  };

  if (kind === "choice") {
    return (
      <SelectField {...shared}>
        <option value="">{required ? "Choose…" : fallback ? `Default (${choiceLabel(fallback)})` : "Not set"}</option>
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {choiceLabel(choice)}
          </option>
        ))}
      </SelectField>
    );
  }
  // Not type="number", which would round a large integer.
  if (kind === "number") return <TextField {...shared} placeholder={fallback} />;
  if (kind === "text") return <TextAreaField {...shared} rows={1} placeholder={fallback} />;
  const example = type.endsWith("[]") ? "A JSON array: [ … ]" : type === "object" ? "A JSON object: { … }" : "JSON";
  return <TextAreaField {...shared} className="font-mono sm:min-h-16" placeholder={fallback ?? example} />;
}

export function ArgumentFields({ editor }: { editor: ArgumentsEditor }): ReactNode {
  return (
    <Tabs
      label="Arguments"
      heading={<h3 className="font-semibold">Arguments</h3>}
      tabs={modes}
      value={editor.mode}
      onChange={editor.switchTo}
    >
      {editor.mode === "json" ? (
        <TextAreaField
          label="Arguments as JSON"
          className="font-mono sm:min-h-32"
          value={editor.json}
          onValue={editor.setJson}
          error={editor.problem?.message}
        />
      ) : editor.parameters.length > 0 ? (
        editor.parameters.map((parameter) => (
          <ArgumentField key={parameter.name} parameter={parameter} editor={editor} />
        ))
      ) : (
        <p className="text-muted">This tool declares no arguments.</p>
      )}
    </Tabs>
  );
}
