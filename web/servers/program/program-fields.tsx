import type { ComponentProps, ReactNode } from "react";
import { fieldError } from "../../api/errors.ts";
import { TextAreaField, TextField } from "../../ui/field.tsx";
import { KEY_FIELDS, KeysField } from "../credentials/keys-field.tsx";
import { LookalikeWarnings } from "../credentials/lookalike-warnings.tsx";
import type { Server } from "../queries.ts";
import { SealedPairsField } from "../sealed-pairs-field.tsx";
import { moveInDraft, type ProgramDraft, type ProgramEdits, wordsOf } from "./draft.ts";

// The fields that adding and editing a stdio server have in common.

const API_NAMES = {
  command: "command",
  args: "args",
  cwd: "cwd",
  installPath: "source.installPath",
  interpreter: "python.interpreter",
  requirementsPath: "python.requirementsPath",
} as const;

/** The fields whose errors these components show. */
export const PROGRAM_FIELDS = [...Object.values(API_NAMES), "env", ...KEY_FIELDS];

export type ProgramProps = { draft: ProgramDraft; onEdit(edits: ProgramEdits): void; error: Error | null };
type Bound = Pick<ComponentProps<typeof TextField>, "value" | "onValue" | "error" | "className">;

function bind({ draft, onEdit, error }: ProgramProps, field: keyof typeof API_NAMES): Bound {
  return {
    value: draft[field],
    onValue: (text) => onEdit({ [field]: text }),
    error: fieldError(error, API_NAMES[field]),
    className: "font-mono placeholder:font-sans",
  };
}

/** With `hasEntry`, the server comes from a repository or a bundle, and needs no command. */
export function CommandFields({ hasEntry, ...props }: ProgramProps & { hasEntry?: boolean }): ReactNode {
  const { draft, onEdit } = props;
  return (
    <>
      <TextField
        label="Command"
        note={hasEntry && "Optional"}
        placeholder={hasEntry ? "Patchbay starts the entry file" : "npx, uvx, or a program on the runner"}
        hint={hasEntry && "Runs in the install, in place of the usual start. Name the entry file among its arguments."}
        required={!hasEntry}
        {...bind(props, "command")}
      />
      <TextAreaField
        label="Arguments"
        note="Optional"
        hint="Separated by spaces. Put quotes around one that holds a space. No shell reads them."
        {...bind(props, "args")}
      />
      <LookalikeWarnings fields={wordsOf(draft)} onMove={(found) => onEdit(moveInDraft(draft, found))} />
    </>
  );
}

export function WorkingDirectoryField(props: ProgramProps): ReactNode {
  return <TextField label="Working directory" placeholder="A folder of the server's own" {...bind(props, "cwd")} />;
}

export function InstallPathField({ detected, ...props }: ProgramProps & { detected?: string }): ReactNode {
  return (
    <TextField
      label="Install path"
      placeholder={detected ?? "The folder of the nearest manifest"}
      hint="The folder of the repository in which it is installed and runs."
      {...bind(props, "installPath")}
    />
  );
}

/** Shows nothing where they do not apply: only a Python entry with no command gets an environment. */
export function PythonFields({
  entry,
  detected,
  ...props
}: ProgramProps & { entry: string; detected?: string | null }): ReactNode {
  if (!entry.endsWith(".py") || wordsOf(props.draft).command !== null) return null;
  return (
    <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
      <TextField label="Python interpreter" placeholder="python3" {...bind(props, "interpreter")} />
      <TextField
        label="Requirements file"
        placeholder={detected ?? "The nearest one, or pyproject.toml"}
        {...bind(props, "requirementsPath")}
      />
    </div>
  );
}

export function CredentialsField({
  stored,
  suggested,
  draft,
  onEdit,
  error,
}: ProgramProps & { stored?: Server; suggested?: string[] }): ReactNode {
  return (
    <KeysField
      mayBePersonal
      stored={stored}
      suggested={suggested}
      rows={draft.keys}
      onChange={(keys) => onEdit({ keys })}
      error={error}
    />
  );
}

export function EnvField({ draft, onEdit, error }: ProgramProps): ReactNode {
  return (
    <SealedPairsField
      noun="variable"
      rows={draft.env}
      onChange={(env) => onEdit({ env })}
      error={fieldError(error, "env")}
    />
  );
}
