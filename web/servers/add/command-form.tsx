import type { ReactNode } from "react";
import { KEY_FIELDS } from "../credentials/keys-field.tsx";
import { wordsOf } from "../program/draft.ts";
import { CommandFields, CredentialsField, WorkingDirectoryField } from "../program/program-fields.tsx";
import { suggestProgramName } from "../suggest-name.ts";
import { type Adding, NameField, NewServerForm, useName } from "./new-server-form.tsx";
import { useNewProgram } from "./use-new-program.tsx";

export function CommandForm({ onCreated }: Adding): ReactNode {
  const { create, props, settings, options } = useNewProgram();
  const { command, args } = wordsOf(props.draft);
  const [name, setName] = useName((taken) => suggestProgramName(command ? [command, ...args] : [], taken));
  return (
    <NewServerForm
      {...{ create, onCreated }}
      record={{ ...settings, name }}
      fields={["command", "args", ...KEY_FIELDS]}
      moreFields={["cwd", "env", "mounts"]}
      more={
        <>
          <WorkingDirectoryField {...props} />
          {options}
        </>
      }
    >
      <CommandFields {...props} />
      <NameField value={name} onValue={setName} error={create.error} />
      <CredentialsField {...props} />
    </NewServerForm>
  );
}
